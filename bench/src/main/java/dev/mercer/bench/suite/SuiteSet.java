package dev.mercer.bench.suite;

/** The data sets of the suite. {@code docs/data.md} has their authors and file layout. */
enum SuiteSet {
    CCPP,
    BIKE,
    WINE,
    CONCRETE,
    PROTEIN,
    KIN40K,
    POL,
    ADULT,
    MAGIC,
    LETTER;

    boolean isClassification() {
        return this == ADULT || this == MAGIC || this == LETTER;
    }

    /** Returns false for adult and pol, which already have more than 25 columns. */
    boolean hasNoiseVariant() {
        return this != ADULT && this != POL;
    }
}
