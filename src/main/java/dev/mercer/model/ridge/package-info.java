/** The primal and dual ridge equations, and leave-one-out errors. */
package dev.mercer.model.ridge;
