package dev.mercer.cli.report;

import dev.mercer.cli.model.Method;
import java.util.List;
import java.util.stream.IntStream;

/** A picture, with the sentences that explain it. {@code report.js} hands its parts to ECharts. */
record Chart(String title, String reading, Axis x, Axis y, List<Series> series) {
    /** Leaves out the points that the axes cannot show, such as 0 on a logarithmic one, and any series left empty. */
    Chart {
        series = series.stream()
                .map(one -> one.within(x, y))
                .filter(one -> !one.points().isEmpty())
                .toList();
    }

    enum Scale {
        LINEAR,
        /** Logarithmic, with ticks that may be less than a doubling apart. */
        RATIOS,
        DOUBLINGS,
        DECADES
    }

    enum Mark {
        /** A line with a dot at each point. */
        LINE,
        /** As {@link #LINE}, with each point's label beside it. */
        LABELLED_LINE,
        /** As {@link #LINE}, with smaller dots. */
        FINE_LINE,
        CURVE,
        DASHES,
        DOTS,
        DIAMONDS,
        RINGS
    }

    /** If there are categories, a coordinate is an index among them. */
    record Axis(String name, Scale scale, List<String> categories) {
        Axis(String name, Scale scale) {
            this(name, scale, List.of());
        }

        boolean shows(double value) {
            return Double.isFinite(value) && (scale == Scale.LINEAR || value > 0);
        }
    }

    /** The label is null for most points, which leaves it out of the JSON. */
    record Point(double x, double y, String label) {
        Point(double x, double y) {
            this(x, y, null);
        }

        static List<Point> zip(double[] x, double[] y) {
            return IntStream.range(0, x.length)
                    .mapToObj(i -> new Point(x[i], y[i]))
                    .toList();
        }
    }

    /** Series of one name share an entry in the legend. */
    record Series(String name, String colour, Mark mark, List<Point> points) {
        static Series of(Method method, Mark mark, List<Point> points) {
            return new Series(method.getLabel(), Palette.getColour(method), mark, points);
        }

        private Series within(Axis x, Axis y) {
            List<Point> shown = points.stream()
                    .filter(point -> x.shows(point.x()) && y.shows(point.y()))
                    .toList();
            return new Series(name, colour, mark, shown);
        }
    }
}
