/** Cholesky, LQ and QR decompositions, and triangular solves. */
package dev.mercer.linalg.decomposition;
