package dev.mercer.bench;

import java.util.stream.DoubleStream;

/** The median and the range of the figures of an odd number of rounds. */
public record Summary(double median, double min, double max) {
    /** Summarizes one figure from each round. */
    public static Summary of(DoubleStream figures) {
        double[] sorted = figures.sorted().toArray();
        return new Summary(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }

    /** Formats the median, and the range in parentheses. */
    public String format(int digits) {
        return Report.number(median, digits) + " (" + Report.number(min, digits) + "–" + Report.number(max, digits)
                + ")";
    }
}
