/** Streaming measures of a model's errors, beside those of the best constant. */
package dev.mercer.cli.score;
