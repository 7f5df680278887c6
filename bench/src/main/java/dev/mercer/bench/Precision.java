package dev.mercer.bench;

import java.util.Locale;

/** The element type of the rows. The Python peers read these names. */
enum Precision {
    FLOAT64,
    FLOAT32;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
