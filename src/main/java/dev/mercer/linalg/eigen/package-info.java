/** Symmetric eigendecomposition, by Jacobi rotations and by tridiagonal divide and conquer, and the SVD. */
package dev.mercer.linalg.eigen;
