package dev.mercer.cli.csv;

/**
 * How a line is split into cells.
 *
 * @param delimiter the character between cells
 * @param aligned whether any sequence of spaces and tabs is one delimiter
 * @param padded whether spaces may surround quotes, which needs the slower of FastCSV's two parsers
 */
record Dialect(char delimiter, boolean aligned, boolean padded) {
    static final Dialect ALIGNED = new Dialect(' ', true, false);

    static Dialect of(char delimiter, String prefix) {
        boolean padded = delimiter != ' ' && (prefix.contains(" \"") || prefix.contains("\" "));
        return new Dialect(delimiter, false, padded);
    }
}
