/** Refinement: fitting the landmarks of a Nyström map, and the transform of its inputs, to the targets. Not exported. */
package dev.mercer.evaluation.refinement;
