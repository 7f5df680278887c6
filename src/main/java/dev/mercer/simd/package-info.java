/**
 * The SIMD routines, each with a vector and a scalar implementation. Nothing else imports {@code jdk.incubator.vector}.
 *
 * <p>C2 compiles an operation to an instruction only if it knows the exact class of each vector. So a routine casts each
 * vector that it loads, broadcasts or reinterprets to {@code Species.EXACT}, and never calls a method on a vector that a
 * loop carries: it writes {@code x.add(sum)} for {@code sum.add(x)}, and {@code one.mul(sum)} for the sum itself.
 */
package dev.mercer.simd;
