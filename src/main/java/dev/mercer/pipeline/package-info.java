/** Stages, which are functions of row blocks, and the code that runs them on batches and single rows. */
package dev.mercer.pipeline;
