/** General numerical solvers, which know nothing of kernels or features. */
package dev.mercer.solver;
