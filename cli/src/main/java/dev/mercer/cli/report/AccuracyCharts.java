package dev.mercer.cli.report;

import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.report.Chart.Axis;
import dev.mercer.cli.report.Chart.Mark;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.cli.report.Chart.Scale;
import dev.mercer.cli.report.Chart.Series;
import dev.mercer.cli.report.Sweep.Step;
import dev.mercer.evaluation.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.Function;

/** The charts of the methods' losses against their size and latency. */
final class AccuracyCharts {
    private static final Axis FEATURES = new Axis("features requested", Scale.DOUBLINGS);

    private AccuracyCharts() {}

    static Chart plotKernelError(List<Sweep> plainSweeps) {
        return new Chart(
                "Kernel error against features",
                "How far each plain map's ZZᵀ is from its own tuned kernel's K, on held-out rows: lower is closer."
                        + " Each dot is one seed, and the line joins the medians.",
                FEATURES,
                new Axis("‖K − ZZᵀ‖ / ‖K‖", Scale.DECADES),
                plotSeeds(plainSweeps, step -> step.kernelError().orElseThrow()));
    }

    static Chart plotLossAgainstFeatures(Task task, List<Sweep> sweeps, List<MethodResult> baselines) {
        List<Series> series = plotSeeds(sweeps, Step::loss);
        IntSummaryStatistics sizes = sweeps.stream()
                .flatMap(sweep -> sweep.steps().stream())
                .mapToInt(Step::features)
                .summaryStatistics();
        for (MethodResult baseline : baselines) {
            List<Point> level =
                    List.of(new Point(sizes.getMin(), baseline.loss()), new Point(sizes.getMax(), baseline.loss()));
            series.add(Series.of(baseline.method(), Mark.DASHES, level));
        }
        return new Chart(
                "Held-out loss against features",
                "The error on rows that no model saw. Where a line flattens, more features gain nothing;"
                        + " a gap between lines that is smaller than the scatter of the seeds' dots is chance.",
                FEATURES,
                createLossAxis(task, series),
                series);
    }

    static Chart plotLossAgainstLatency(Task task, List<Sweep> sweeps, List<MethodResult> baselines) {
        List<Series> series = new ArrayList<>();
        for (Sweep sweep : sweeps) {
            List<Point> points = sweep.steps().stream()
                    .map(step ->
                            new Point(step.predictionNanos(), step.loss().median(), String.valueOf(step.features())))
                    .toList();
            series.add(Series.of(
                    sweep.method(), sweep.method() == Method.REFINED ? Mark.LABELLED_LINE : Mark.LINE, points));
        }
        for (MethodResult baseline : baselines) {
            List<Point> point = List.of(new Point(baseline.predictionNanos(), baseline.loss()));
            series.add(Series.of(baseline.method(), Mark.DIAMONDS, point));
        }
        return new Chart(
                "Loss against time per prediction",
                "Find your time budget along the bottom, and take the lowest point to its left. A number is the"
                        + " --features of a refined model; each point on a plain map's line has twice the features"
                        + " of the one before. Times are for one row, once warm.",
                new Axis("nanoseconds per prediction", Scale.DOUBLINGS),
                createLossAxis(task, series),
                series);
    }

    /** The axis is logarithmic if the losses differ by more than a factor of 2, so that the lowest stay apart. */
    private static Axis createLossAxis(Task task, List<Series> series) {
        DoubleSummaryStatistics losses = series.stream()
                .flatMap(line -> line.points().stream())
                .mapToDouble(Point::y)
                .summaryStatistics();
        boolean logarithmic = losses.getMin() > 0 && losses.getMax() > 2 * losses.getMin();
        return new Axis("held-out " + task.getMeasure().label(), logarithmic ? Scale.RATIOS : Scale.LINEAR);
    }

    private static List<Series> plotSeeds(List<Sweep> sweeps, Function<Step, Spread> metric) {
        List<Series> series = new ArrayList<>();
        for (Sweep sweep : sweeps) {
            List<Point> medians = new ArrayList<>();
            List<Point> seeds = new ArrayList<>();
            for (Step step : sweep.steps()) {
                Spread spread = metric.apply(step);
                medians.add(new Point(step.features(), spread.median()));
                Arrays.stream(spread.values()).forEach(value -> seeds.add(new Point(step.features(), value)));
            }
            series.add(Series.of(sweep.method(), Mark.CURVE, medians));
            series.add(Series.of(sweep.method(), Mark.DOTS, seeds));
        }
        return series;
    }
}
