/** Matrix multiplication: the blocked loop nest, packing, and the loops around the microkernel. */
package dev.mercer.linalg.gemm;
