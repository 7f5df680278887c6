package dev.mercer.cli.model;

/** The methods of a comparison, in the order of its table. */
public enum Method {
    /** Weights on the standardized columns. */
    LINEAR("linear"),
    /** A plain Nyström map. */
    NYSTROM("Nyström"),
    /** A refined Nyström map. */
    REFINED("refined"),
    /** Random Fourier features. */
    FOURIER("Fourier"),
    /** Kernel ridge regression. */
    EXACT("exact");

    private final String label;

    Method(String label) {
        this.label = label;
    }

    /** Returns the name in tables, JSON and legends. */
    public String getLabel() {
        return label;
    }

    /** Whether the method has no feature count to choose. */
    public boolean isBaseline() {
        return this == LINEAR || this == EXACT;
    }
}
