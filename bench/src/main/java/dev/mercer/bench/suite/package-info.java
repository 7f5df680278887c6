/** Mercer's tuned models beside boosted trees on ten data sets. Compiled only with the Maven profile {@code suite}. */
package dev.mercer.bench.suite;
