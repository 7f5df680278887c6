package dev.mercer.cli.csv;

/** A row has an invalid quote, or exceeds the limit on characters or columns. */
final class MalformedRowException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final boolean oversized;

    MalformedRowException(String message, boolean oversized) {
        super(message);
        this.oversized = oversized;
    }

    boolean isOversized() {
        return oversized;
    }
}
