/** Training data, and the mergeable moments of its features. */
package dev.mercer.model.statistics;
