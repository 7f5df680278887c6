/** Loss functions, and the Newton solver that minimizes them. */
package dev.mercer.model.loss;
