package dev.mercer.cli.report;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.RowSampler;
import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.report.Page.Section;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.features.Fitted;
import dev.mercer.features.Nystrom;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Takes a report's measurements, on samples of bounded size, and lays them out as a page. */
public final class Report {
    static final int MAX_PLOTTED_ROWS = 1000;

    private static final int MAX_TRAINING_ROWS = 20_000;
    private static final int MAX_HELD_OUT_ROWS = 5000;
    /** A classifier's fit costs in proportion to its rows times its classes, which this bounds. */
    private static final int MAX_TRAINING_SCORES = 100_000;

    private static final int MIN_TRAINING_ROWS = 2000;

    private final Findings findings;
    private final Task task;
    private final Examples data;
    private final int[] heldOutIndices;
    private final Holdout sample;
    private final boolean sampled;

    private Report(Findings findings) {
        this.findings = findings;
        this.task = findings.getTask();
        this.data = findings.data();
        int[] allTraining = findings.split().trainingIndices();
        int[] allHeldOut = findings.split().heldOutIndices();
        int rowsForClasses =
                MAX_TRAINING_SCORES / Math.max(1, data.schema().classes().size());
        int[] trainingIndices = RowSampler.sampleIndices(
                allTraining, Math.max(MIN_TRAINING_ROWS, Math.min(MAX_TRAINING_ROWS, rowsForClasses)));
        this.heldOutIndices = RowSampler.sampleIndices(allHeldOut, MAX_HELD_OUT_ROWS);
        int[] indices = IntStream.concat(IntStream.of(trainingIndices), IntStream.of(heldOutIndices))
                .toArray();
        this.sample = Holdout.ofLast(
                (double) heldOutIndices.length / indices.length,
                data.inputs().selectRows(indices),
                selectTargets(indices));
        this.sampled = indices.length < allTraining.length + allHeldOut.length;
    }

    /**
     * One HTML page that loads nothing else.
     *
     * @param latency measures a model's nanoseconds to predict one row
     */
    public static String html(Findings findings, ToDoubleFunction<Fitted> latency) {
        Report report = new Report(findings);
        List<Sweep> plainSweeps = List.of(
                Sweep.measurePlain(Method.NYSTROM, findings, report.sample, latency),
                Sweep.measurePlain(Method.FOURIER, findings, report.sample, latency));
        return Page.html(
                findings,
                List.of(
                        report.createSizeSection(plainSweeps, latency),
                        report.createCalibrationSection(),
                        report.createEffectSection(),
                        report.createKernelSection(plainSweeps)));
    }

    private Section createSizeSection(List<Sweep> plainSweeps, ToDoubleFunction<Fitted> latency) {
        List<Sweep> sweeps = new ArrayList<>(plainSweeps);
        String refinement = "";
        if (findings.choices().containsKey(Method.REFINED)) {
            sweeps.add(Sweep.measureRefined(findings, sample, sampled, latency));
            refinement = String.format(
                    Locale.ROOT,
                    " Each %srefined map is tuned for its own size, in at most %,d steps.",
                    sampled ? "" : "smaller ",
                    Sweep.REFINEMENT_STEPS);
        }
        // A loss on all the rows does not belong on one axis with losses on a sample.
        List<MethodResult> baselines = findings.results().stream()
                .filter(result -> !sampled && result.method().isBaseline())
                .toList();
        String introduction = String.format(
                Locale.ROOT,
                "Each plain map is refitted with %d seeds and up to %,d features, keeping its tuned length scales and"
                        + " penalty.%s They train on %,d rows and score on %,d%s.",
                Sweep.getSeedCount(task),
                createPlainChoice().features(),
                refinement,
                sample.trainingRows().rows(),
                sample.heldOutRows().rows(),
                sampled ? ", sampled from the whole, so their losses differ from the table's" : "");
        return new Section(
                "size",
                "How small a model can be",
                introduction,
                List.of(
                        AccuracyCharts.plotLossAgainstLatency(task, sweeps, baselines),
                        AccuracyCharts.plotLossAgainstFeatures(task, sweeps, baselines)));
    }

    private Section createCalibrationSection() {
        List<MethodResult> results =
                List.of(findings.getResult(Method.LINEAR), findings.getResult(findings.preferredMethod()));
        List<Chart> charts = new ArrayList<>();
        charts.add(CalibrationCharts.plotCalibration(
                data.schema(), results, sample.heldOutRows(), selectTargets(heldOutIndices)));
        if (task == Task.REGRESSION) {
            int[] plotted = RowSampler.sampleIndices(heldOutIndices, MAX_PLOTTED_ROWS);
            charts.add(CalibrationCharts.plotPredictedAgainstActual(
                    results, data.inputs().selectRows(plotted), selectTargets(plotted)));
        }
        String introduction = "The table's " + findings.preferredMethod().getLabel()
                + " model, which validation preferred, beside the linear one.";
        return new Section("calibration", "Predictions on held-out rows", introduction, charts);
    }

    private Section createEffectSection() {
        MethodResult preferred = findings.getResult(findings.preferredMethod());
        List<Chart> charts = EffectCharts.plotEffects(data.schema(), preferred, sample.trainingRows());
        String introduction = charts.isEmpty()
                ? "No column changes the model's predictions."
                : String.format(
                        Locale.ROOT,
                        "The %s model's mean %s when one column is set to each value and the others stay as they are,"
                                + " for %,d of %,d columns, the most important first. Importance is the typical change"
                                + " of a prediction when the column is taken from another row; an important column"
                                + " with a flat curve acts through interactions. A curve describes the"
                                + " model, not a cause, and is unreliable where columns are strongly correlated.",
                        preferred.method().getLabel(),
                        task == Task.REGRESSION ? "prediction" : "probability",
                        charts.size(),
                        data.schema().inputs().size());
        return new Section("effects", "The effect of each column", introduction, charts);
    }

    private Section createKernelSection(List<Sweep> plainSweeps) {
        Choice choice = createPlainChoice();
        Nystrom spec = (Nystrom) choice.spec();
        Matrix plotted = RowSampler.sampleRows(sample.heldOutRows(), MAX_PLOTTED_ROWS);
        return new Section(
                "kernel",
                "The plain maps and their kernels",
                "How well the maps approximate their kernels without refinement.",
                List.of(
                        AccuracyCharts.plotKernelError(plainSweeps),
                        SpectrumChart.of(spec, sample.trainingRows()),
                        CoverageChart.of(spec.fit(sample.trainingRows()), choice.lengthScales(), plotted)));
    }

    /** The plain Nyström method at the largest size that the charts fit. */
    private Choice createPlainChoice() {
        Choice tuned = findings.choices().get(Method.NYSTROM);
        return Sweep.resizeChoice(tuned, tuned.features(), 0);
    }

    private double[] selectTargets(int[] indices) {
        return data.target().selectRows(indices).column(0);
    }
}
