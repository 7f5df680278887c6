/**
 * Tables as people save them, read a row at a time. FastCSV does the parsing. This package detects the layout from the
 * first rows, and names the option that resolves it where a file can be read in two ways.
 */
package dev.mercer.cli.csv;
