package dev.mercer.linalg.eigen;

import dev.mercer.linalg.buffer.MatrixView;

/** Eigenvalues in no particular order, and in row i of {@code vectors} the unit eigenvector of value i. */
@SuppressWarnings("ArrayRecordComponent")
public // handed from step to step, never compared
record Eigenpairs(double[] values, MatrixView vectors) {}
