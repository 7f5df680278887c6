/** Storage and indexes for nearest-neighbour search. */
package dev.mercer.model.neighbours;
