/** Tunes, fits and scores regression and classification models through one interface. */
package dev.mercer.cli.model;
