package dev.mercer.cli.report;

import dev.mercer.cli.model.Method;
import java.util.List;

/** Each method keeps its colour throughout. The hues are Okabe and Ito's, for colour-blind readers. */
final class Palette {
    static final String INK = "#222222";
    static final String GREY = "#888888";
    static final String BLUE = "#0072b2";
    static final String ORANGE = "#e69f00";
    static final String GREEN = "#009e73";
    static final String PURPLE = "#cc79a7";
    static final String RED = "#d55e00";

    /** The colours of the curves within one effect chart. */
    static final List<String> CURVES = List.of(BLUE, ORANGE, GREEN, PURPLE);

    private Palette() {}

    static String getColour(Method method) {
        return switch (method) {
            case LINEAR -> GREY;
            case NYSTROM -> BLUE;
            case REFINED -> PURPLE;
            case FOURIER -> ORANGE;
            case EXACT -> GREEN;
        };
    }
}
