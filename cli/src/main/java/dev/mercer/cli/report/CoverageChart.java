package dev.mercer.cli.report;

import dev.mercer.cli.data.RowSampler;
import dev.mercer.cli.report.Chart.Axis;
import dev.mercer.cli.report.Chart.Mark;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.cli.report.Chart.Scale;
import dev.mercer.cli.report.Chart.Series;
import dev.mercer.evaluation.Spread;
import dev.mercer.features.NystromMap;
import dev.mercer.features.Scaling;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Rows and landmarks in a plane, with the rows that the landmarks cover worst picked out. */
final class CoverageChart {
    private static final double WORST_SHARE = 0.05;
    /** The principal directions are estimated from this many rows. */
    private static final int MAX_SAMPLE_ROWS = 256;
    /** A component with a smaller fraction of the largest variance is rounding noise, and is drawn as 0. */
    private static final double MIN_VARIANCE_RATIO = 1e-14;

    private CoverageChart() {}

    static Chart of(NystromMap map, List<Double> lengthScales, Matrix x) {
        Function<Matrix, List<Point>> plane = principalPlane(map.scaling(), lengthScales, x);
        List<Point> rows = plane.apply(x);
        double[] residuals = map.residuals(x);
        Spread spread = Spread.of(residuals);
        double threshold = spread.quantile(1 - WORST_SHARE);
        Function<Boolean, List<Point>> part = worst -> IntStream.range(0, residuals.length)
                .filter(i -> (residuals[i] > threshold) == worst)
                .mapToObj(rows::get)
                .toList();
        String reading = String.format(
                Locale.ROOT,
                "Held-out rows and Nyström's landmarks, seen along the two directions in which the rows vary most."
                        + " A row's residual runs from 0 at a landmark to 1 far from all: the median is %.2g and the"
                        + " largest %.2g. If that is near 1, the red rows lack landmarks.",
                spread.median(),
                spread.highest());
        return new Chart(
                "Landmark coverage",
                reading,
                new Axis("first component, in length scales", Scale.LINEAR),
                new Axis("second component", Scale.LINEAR),
                List.of(
                        new Series("rows", Palette.GREY, Mark.DOTS, part.apply(false)),
                        new Series("landmarks", Palette.INK, Mark.RINGS, plane.apply(map.landmarks())),
                        new Series(
                                String.format(Locale.ROOT, "residual > %.2g", threshold),
                                Palette.RED,
                                Mark.DIAMONDS,
                                part.apply(true))));
    }

    /**
     * The first two principal components of a sample of x in length scales, which is how the kernel sees it. They come from
     * the Gram matrix, because a linear kernel rejects columns whose scales differ as much as tuned length scales can.
     */
    private static Function<Matrix, List<Point>> principalPlane(Scaling standard, List<Double> lengthScales, Matrix x) {
        double[] deviations = standard.deviations();
        double[] units = new double[deviations.length];
        Arrays.setAll(units, j -> deviations[j] * lengthScales.get(j));
        Matrix sample = RowSampler.sampleRows(x, MAX_SAMPLE_ROWS);
        Scaling scaling = Scaling.of(Scaling.fit(sample).means(), units);
        Matrix centred = scaling.transform(sample);
        SymmetricEigen eigen = SymmetricEigen.of(centred.times(centred.transpose()));
        double[] values = eigen.values();
        Matrix vectors = eigen.vectors();
        Matrix coefficients = Matrix.zeros(sample.rows(), 2);
        for (int k = 0; k < Math.min(2, values.length) && values[k] > MIN_VARIANCE_RATIO * values[0]; k++) {
            for (int i = 0; i < sample.rows(); i++) {
                coefficients.set(i, k, vectors.get(i, k) / Math.sqrt(values[k]));
            }
        }
        Matrix directions = centred.transpose().times(coefficients);
        return rows -> {
            Matrix scores = scaling.transform(rows).times(directions);
            return Point.zip(scores.column(0), scores.column(1));
        };
    }
}
