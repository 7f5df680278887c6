package dev.mercer.internal;

import static dev.mercer.simd.Simd.OPS;

/** Argument checks. Each failure is an {@link IllegalArgumentException} that names the value and the remedy. */
public final class Checks {
    /** The most elements that every JVM allows in one array. */
    public static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

    private Checks() {}

    /** Returns a value that is finite and above zero. */
    public static double positive(String name, double value) {
        if (!(value > 0 && value < Double.POSITIVE_INFINITY)) {
            throw new IllegalArgumentException(name + " is " + value + "; give a finite number above 0");
        }
        return value;
    }

    /** Returns a value that is finite and not below zero. */
    public static double nonNegative(String name, double value) {
        if (!(value >= 0 && value < Double.POSITIVE_INFINITY)) {
            throw new IllegalArgumentException(name + " is " + value + "; give a finite number, 0 or more");
        }
        return value;
    }

    /** Returns a value in [0, 1). */
    public static double requireFraction(String name, double value) {
        if (!(value >= 0 && value < 1)) {
            throw new IllegalArgumentException(name + " is " + value + "; give a number from 0 to below 1");
        }
        return value;
    }

    /** Returns a count of at least one. */
    public static int requirePositive(String name, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " is " + value + "; give 1 or more");
        }
        return value;
    }

    /** Returns a count from 1 to {@code maxCount}. {@code items} is a plural noun, such as "landmarks". */
    public static int requireCount(String items, int count, int maxCount) {
        if (requirePositive("the number of " + items, count) > maxCount) {
            throw new IllegalArgumentException(count + " " + items + " are too many; use at most " + maxCount);
        }
        return count;
    }

    /** Returns a count or an index from {@code min} to {@code max}, inclusive. */
    public static int requireInRange(String name, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    name + " is " + value + "; it must be at least " + min + " and at most " + max);
        }
        return value;
    }

    /** Returns a value in [0, 1]. */
    public static double requireUnitInterval(String name, double value) {
        if (!(value >= 0 && value <= 1)) {
            throw new IllegalArgumentException(name + " is " + value + "; it must be from 0 to 1");
        }
        return value;
    }

    /** Returns a finite value. */
    public static double finite(String name, double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException(name + " is " + value + "; give a finite number");
        }
        return value;
    }

    /** Returns values that are all finite. */
    public static double[] finite(String name, double[] values) {
        int bad = firstNonFinite(values, 0, values.length);
        if (bad >= 0) {
            throw notFinite(name + "[" + bad + "]", values[bad]);
        }
        return values;
    }

    /** The position, counted from {@code at}, of the first NaN or infinity among n values; −1 if there is none. */
    public static int firstNonFinite(double[] values, int at, int n) {
        return OPS.findNonFinite(n, values, at);
    }

    /** The error for a NaN or an infinity at the given place in the data. */
    public static IllegalArgumentException notFinite(String place, double value) {
        return new IllegalArgumentException(place + " is " + value + "; remove or replace values that are not finite");
    }

    /** Refuses a size other than the expected one: "{@code name} has 3 {@code units}, but needs 4". */
    public static void requireSize(String name, int actual, int expected, String units) {
        if (actual != expected) {
            throw new IllegalArgumentException(name + " has " + actual + " " + units + ", but needs " + expected);
        }
    }

    /** Returns rows × columns, if one array can hold that many. */
    public static int arraySize(long rows, long columns) {
        if (rows < 0 || columns < 0) {
            throw new IllegalArgumentException(
                    "a matrix cannot be " + rows + " × " + columns + "; give sizes of 0 or more");
        }
        if (rows * columns > MAX_ARRAY) {
            throw new IllegalArgumentException("a " + rows + " × " + columns + " matrix is past the " + MAX_ARRAY
                    + " values that an array holds; use fewer rows at a time, or fewer features");
        }
        return (int) (rows * columns);
    }
}
