package dev.mercer.cli.report;

import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.output.Text;
import dev.mercer.cli.report.Chart.Axis;
import dev.mercer.cli.report.Chart.Mark;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.cli.report.Chart.Scale;
import dev.mercer.cli.report.Chart.Series;
import dev.mercer.evaluation.Spread;
import dev.mercer.features.Fitted;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeClassifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The charts of predictions against the outcomes of held-out rows. */
final class CalibrationCharts {
    private static final int MAX_BINS = 10;
    private static final int MIN_ROWS_PER_BIN = 20;

    private CalibrationCharts() {}

    /** Plots each model's mean outcome against its mean prediction, in bins of the prediction. */
    static Chart plotCalibration(Schema schema, List<MethodResult> results, Matrix x, double[] y) {
        List<Series> series = new ArrayList<>();
        for (MethodResult result : results) {
            series.add(Series.of(result.method(), Mark.LINE, averageBins(pairOutcomes(schema, result.model(), x, y))));
        }
        series.add(createDiagonal(series.stream()
                .flatMap(line -> line.points().stream())
                .mapToDouble(Point::x)
                .toArray()));
        String bins = "Each point is the mean of a bin of held-out rows with similar predictions. ";
        List<String> classes = schema.classes();
        if (classes.isEmpty()) {
            return new Chart(
                    "Calibration",
                    bins + "Above the dashed line the model predicts too little, and below it too much.",
                    new Axis("mean prediction", Scale.LINEAR),
                    new Axis("mean target", Scale.LINEAR),
                    series);
        }
        String event = classes.size() == 2 ? "'" + Text.oneLine(classes.get(1)) + "'" : "the most probable class";
        return new Chart(
                "Calibration",
                bins + "On the dashed line, " + event + " occurs as often as the model predicts.",
                new Axis("predicted probability", Scale.LINEAR),
                new Axis("observed frequency", Scale.LINEAR),
                series);
    }

    static Chart plotPredictedAgainstActual(List<MethodResult> results, Matrix x, double[] y) {
        List<Series> series = new ArrayList<>();
        for (MethodResult result : results) {
            double[] predictions =
                    Task.REGRESSION.predictOutputs(result.model(), x).column(0);
            series.add(Series.of(result.method(), Mark.DOTS, Point.zip(y, predictions)));
        }
        series.add(createDiagonal(y));
        return new Chart(
                "Predicted against actual",
                "Each dot is a held-out row. A cloud that bends away from the dashed line shows where a model"
                        + " is biased, and its width shows the noise that is left.",
                new Axis("actual", Scale.LINEAR),
                new Axis("predicted", Scale.LINEAR),
                series);
    }

    /** Returns the mean of each bin, for bins of about equal counts in ascending x. Equal values of x share a bin. */
    static List<Point> averageBins(List<Point> points) {
        List<Point> sorted =
                points.stream().sorted(Comparator.comparingDouble(Point::x)).toList();
        int n = sorted.size();
        int binCount = Math.max(1, Math.min(MAX_BINS, n / MIN_ROWS_PER_BIN));
        List<Point> means = new ArrayList<>();
        for (int start = 0, end; start < n; start = end) {
            end = start + n / binCount;
            while (end < n && sorted.get(end).x() == sorted.get(end - 1).x()) {
                end++;
            }
            if (n - end < n / binCount) {
                end = n;
            }
            List<Point> bin = sorted.subList(start, end);
            means.add(new Point(
                    bin.stream().mapToDouble(point -> point.x() / bin.size()).sum(),
                    bin.stream().mapToDouble(point -> point.y() / bin.size()).sum()));
        }
        return means;
    }

    /**
     * Pairs each prediction with its target. For classes, pairs a probability with 1 if its class occurred and 0
     * otherwise: that of the second of two classes, or else of the most probable one.
     */
    private static List<Point> pairOutcomes(Schema schema, Fitted model, Matrix x, double[] y) {
        Matrix outputs = Task.of(schema).predictOutputs(model, x);
        if (!(model instanceof RidgeClassifier classifier)) {
            return Point.zip(outputs.column(0), y);
        }
        int[] classes = classifier.classes();
        int[] predictedLabels = classifier.predict(x);
        return IntStream.range(0, y.length)
                .mapToObj(i -> {
                    int label = schema.classes().size() == 2 ? 1 : predictedLabels[i];
                    int column = Arrays.binarySearch(classes, label);
                    return new Point(column < 0 ? 0 : outputs.get(i, column), y[i] == label ? 1 : 0);
                })
                .toList();
    }

    private static Series createDiagonal(double[] values) {
        Spread range = Spread.of(values);
        double[] ends = {range.lowest(), range.highest()};
        return new Series("perfect", Palette.INK, Mark.DASHES, Point.zip(ends, ends));
    }
}
