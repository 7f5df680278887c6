package dev.mercer.bench.suite;

import ai.onnxruntime.OrtException;
import dev.mercer.bench.Report;
import dev.mercer.bench.Summary;
import dev.mercer.features.Fitted;
import dev.mercer.io.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The latency of the models that {@link LossTables} saved. Both peers evaluate LightGBM's trees. */
final class LatencyTable {
    private LatencyTable() {}

    private record Comparison(
            double largeLossRatio, double smallLossRatio, Summary large, Summary small, Summary onnx, Summary xgboost) {
        /** Returns the median latency of the faster peer divided by that of {@code model}. */
        double getSpeedUp(Summary model) {
            return Math.min(onnx.median(), xgboost.median()) / model.median();
        }
    }

    /** Prints a row for each set, and the geometric means. */
    static void printSets(SuiteFiles files, List<SuiteSet> sets) throws IOException, OrtException {
        Report.line("");
        Report.line("Microseconds per prediction: median (range) of the rounds. Speed-ups are over the faster peer.");
        Report.header(
                "Set",
                "Trees",
                "ONNX Runtime",
                "xgboost-predictor",
                "Mercer 512",
                "Speed-up",
                "Loss ratio",
                "Mercer 128",
                "Speed-up",
                "Loss ratio");
        List<Comparison> results = new ArrayList<>();
        for (SuiteSet set : sets) {
            SuiteCase data = files.readCase(set, "");
            Fitted large = readModel(files, data, Suite.LARGE_FEATURE_COUNT);
            Fitted small = readModel(files, data, Suite.SMALL_FEATURE_COUNT);
            SuiteFiles.TreeExport trees = files.exportTrees(data);
            Comparison result = compareModels(files, data, large, small, trees);
            results.add(result);
            Report.row(
                    data.name(),
                    Integer.toString(trees.treeCount()),
                    formatLatency(result.onnx),
                    formatLatency(result.xgboost),
                    formatLatency(result.large),
                    Report.ratio(result.getSpeedUp(result.large)),
                    Report.number(result.largeLossRatio),
                    formatLatency(result.small),
                    Report.ratio(result.getSpeedUp(result.small)),
                    Report.number(result.smallLossRatio));
        }
        Report.row(
                "Geometric mean",
                "",
                formatMicroseconds(computeMean(results, result -> result.onnx.median())),
                formatMicroseconds(computeMean(results, result -> result.xgboost.median())),
                formatMicroseconds(computeMean(results, result -> result.large.median())),
                Report.ratio(computeMean(results, result -> result.getSpeedUp(result.large))),
                Report.number(computeMean(results, Comparison::largeLossRatio)),
                formatMicroseconds(computeMean(results, result -> result.small.median())),
                Report.ratio(computeMean(results, result -> result.getSpeedUp(result.small))),
                Report.number(computeMean(results, Comparison::smallLossRatio)));
    }

    private static Comparison compareModels(
            SuiteFiles files, SuiteCase data, Fitted large, Fitted small, SuiteFiles.TreeExport trees)
            throws IOException, OrtException {
        double[][] rows = data.test().x().toArray();
        float[][] floatRows =
                Arrays.stream(rows).map(LatencyTable::roundToFloats).toArray(float[][]::new);
        double[][] expected = files.readTable(data.name(), "expected.csv");
        int outputCount = expected[0].length;
        RowPredictor xgboost = RowPredictor.ofXgboost(files.getPath(data.name(), "xgboost"), floatRows, outputCount);
        try (OnnxPredictor onnx = new OnnxPredictor(files.getPath(data.name(), "onnx"), floatRows, outputCount)) {
            verifyPredictions("ONNX Runtime on " + data.name(), onnx, expected, trees.tolerance());
            verifyPredictions("xgboost-predictor on " + data.name(), xgboost, expected, trees.tolerance());
            List<Summary> latencies = LatencyTimer.measureLatencies(
                    List.of(RowPredictor.ofMercer(large, rows), RowPredictor.ofMercer(small, rows), onnx, xgboost),
                    rows.length);
            return new Comparison(
                    data.computeTestLoss(large) / trees.loss(),
                    data.computeTestLoss(small) / trees.loss(),
                    latencies.get(0),
                    latencies.get(1),
                    latencies.get(2),
                    latencies.get(3));
        }
    }

    private static Fitted readModel(SuiteFiles files, SuiteCase data, int featureCount) throws IOException {
        Path file = files.getModelPath(data.name(), featureCount);
        if (!Files.exists(file)) {
            throw new IllegalStateException("the model file " + file + " does not exist; run the part loss first");
        }
        return ModelFile.read(file, Fitted.class);
    }

    /** Throws unless every output for every test row is within {@code tolerance} of LightGBM's. */
    private static void verifyPredictions(String peerName, RowPredictor peer, double[][] expected, double tolerance) {
        for (int i = 0; i < expected.length; i++) {
            double[] actual = peer.predictRow(i);
            for (int k = 0; k < actual.length; k++) {
                if (!(Math.abs(actual[k] - expected[i][k]) <= tolerance)) {
                    throw new IllegalStateException(
                            peerName + " predicts " + actual[k] + " for test row " + i + ", output " + k
                                    + "; it must be within " + tolerance + " of LightGBM's " + expected[i][k]);
                }
            }
        }
    }

    private static float[] roundToFloats(double[] row) {
        float[] rounded = new float[row.length];
        for (int j = 0; j < row.length; j++) {
            rounded[j] = (float) row[j];
        }
        return rounded;
    }

    private static double computeMean(List<Comparison> results, ToDoubleFunction<Comparison> value) {
        return Suite.computeGeometricMean(results.stream().mapToDouble(value));
    }

    private static String formatLatency(Summary latency) {
        return formatMicroseconds(latency.median()) + " (" + formatMicroseconds(latency.min()) + " to "
                + formatMicroseconds(latency.max()) + ")";
    }

    private static String formatMicroseconds(double seconds) {
        return Report.number(seconds * 1e6);
    }
}
