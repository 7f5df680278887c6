package dev.mercer.bench;

/** Who does the work. The Python peers read these names. */
public enum Contender {
    MERCER("Mercer", true),
    PLAIN_LOOP("plain Java loop", true),
    NETLIB("netlib", true),
    EJML("EJML", true),
    OJALGO("ojAlgo", true),
    OPENBLAS("OpenBLAS", false),
    SCIKIT_LEARN("scikit-learn", false),
    PYTORCH("PyTorch", false);

    final String label;
    final boolean java;

    Contender(String label, boolean java) {
        this.label = label;
        this.java = java;
    }
}
