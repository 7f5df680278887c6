package dev.mercer.evaluation.refinement;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * Rows in the form that the gradient steps read.
 *
 * @param targets standardized targets, or class indices
 * @param weights of mean 1; 0 for a row whose class the model lacks
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or hashed
record TrainingRows(MatrixView x, double[] targets, double[] weights) {}
