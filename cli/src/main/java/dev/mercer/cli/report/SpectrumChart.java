package dev.mercer.cli.report;

import dev.mercer.cli.report.Chart.Axis;
import dev.mercer.cli.report.Chart.Mark;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.cli.report.Chart.Scale;
import dev.mercer.cli.report.Chart.Series;
import dev.mercer.features.Normalization;
import dev.mercer.features.Normalization.Method;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The eigenvalues of W = k(L, L), with the cut-off below which a Nyström map drops directions. */
final class SpectrumChart {
    private SpectrumChart() {}

    /** The spectrum of the map that the spec fits on x. */
    static Chart of(Nystrom spec, Matrix x) {
        NystromMap map = spec.fit(x);
        // Cholesky forgets the landmarks that it drops. The pseudoinverse draws the same ones, and keeps them all.
        Matrix landmarks =
                spec.normalization(Normalization.pseudoinverse()).fit(x).landmarks();
        double[] values =
                SymmetricEigen.jacobi(map.exactKernel().gram(landmarks)).values();
        int m = values.length;
        List<Point> points =
                Point.zip(IntStream.rangeClosed(1, m).asDoubleStream().toArray(), values);

        // A pivot is relative to k(x, x), which is 1 for a tuned kernel; an eigenvalue is relative to the largest.
        Method method = map.normalization().method();
        boolean onPivots = method == Method.CHOLESKY || method == Method.REGULARIZED;
        double cutoff = map.whitening().cutoff() * (onPivots ? 1 : values[0]);
        String reading = String.format(
                Locale.ROOT,
                "The eigenvalues of the landmarks' kernel matrix W: the faster they fall, the fewer landmarks are"
                        + " needed. The map keeps %,d of %,d directions.%s",
                map.rank(),
                m,
                onPivots ? " Its cut-off applies to Cholesky pivots, so a few kept eigenvalues may lie below it." : "");
        return new Chart(
                "Eigenvalue spectrum",
                reading,
                new Axis("direction, largest first", Scale.LINEAR),
                new Axis("eigenvalue of W", Scale.DECADES),
                List.of(
                        new Series("kept", Palette.BLUE, Mark.DOTS, points.subList(0, map.rank())),
                        new Series("dropped", Palette.GREY, Mark.DOTS, points.subList(map.rank(), m)),
                        new Series(
                                "cut-off",
                                Palette.RED,
                                Mark.DASHES,
                                List.of(new Point(0, cutoff), new Point(m, cutoff)))));
    }
}
