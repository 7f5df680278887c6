package dev.mercer.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Fitted;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares exported pipelines with scikit-learn's outputs, which python/fixtures/make_pipeline_fixtures.py stored. */
class ScikitLearnParityTest {
    private static final Path DIRECTORY = Path.of("test/resources/dev/mercer/io/scikit-learn-pipelines");
    /** The outputs are of order 1, and sum at most 36 terms below 1e3, each with a relative error below 1e-14. */
    private static final double TOLERANCE = 1e-9;

    static List<String> listCases() throws IOException {
        try (Stream<Path> files = Files.list(DIRECTORY)) {
            return files.map(file -> file.getFileName().toString().replaceFirst("\\.(csv|npz)$", ""))
                    .distinct()
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void rawRecordsGiveScikitLearnsOutputs(String name) throws IOException {
        ModelFile.Contents<Fitted> contents = ModelFile.readWithSchema(getModelPath(name), Fitted.class);
        for (Map<String, String> record : readRecords(name)) {
            double[] row =
                    contents.schema().map(schema -> schema.encode(record)).orElseGet(() -> getNumbers(record, "x"));
            if (contents.fitted() instanceof RidgeClassifier classifier) {
                checkClassifier(
                        classifier, contents.schema().map(Schema::classes).orElse(List.of()), row, record);
            } else {
                Matrix outputs = Examples.outputs(contents.fitted(), Matrix.wrap(row, 1, row.length));
                assertArrayEquals(getNumbers(record, "output"), outputs.row(0), TOLERANCE, name + record);
            }
        }
    }

    @Test
    void anEncoderThatRejectsUnknownCategoriesStillDoes() throws IOException {
        Schema schema = ModelFile.readSchema(getModelPath("one-hot")).orElseThrow();
        assertEquals(List.of("x0", "x1", "x2", "x3", "x4"), schema.inputs());
        for (String value : List.of("block", "")) {
            Map<String, String> record = readRecords("one-hot").get(0);
            record.put("x2", value);
            Exception error = assertThrows(IllegalArgumentException.class, () -> schema.encode(record));
            assertTrue(error.getMessage().contains("'x2'"), error.getMessage());
        }
    }

    @Test
    void aLogisticModelHasMetadataUnlessAScalingIsFoldedIntoItsWeights() throws IOException {
        Optional<FitMetadata> expected = Optional.of(new FitMetadata(Loss.logistic(), 0.25, Intercept.FITTED, 1));
        assertEquals(expected, readMetadata("logistic-binary"));
        assertEquals(expected, readMetadata("logistic-multinomial"));
        assertEquals(Optional.empty(), readMetadata("logistic-without-map"));
    }

    @Test
    void onlyNumericColumnsOfAllTrainingRowsHaveARange() throws IOException {
        double[] highest = ModelFile.read(getModelPath("one-hot-drop"), KernelRidgeModel.class)
                .range()
                .highest();
        // x0, its missing indicator, and x1.
        assertArrayEquals(
                new int[] {0, 2},
                IntStream.range(0, highest.length)
                        .filter(j -> Double.isFinite(highest[j]))
                        .toArray());
        double[] supportVectorHighest = ModelFile.read(getModelPath("svr"), KernelRidgeModel.class)
                .range()
                .highest();
        assertTrue(Arrays.stream(supportVectorHighest).allMatch(Double::isInfinite));
    }

    private static void checkClassifier(
            RidgeClassifier classifier, List<String> labels, double[] row, Map<String, String> record) {
        int label = classifier.predict(row);
        assertEquals(record.get("label0"), labels.isEmpty() ? Integer.toString(label) : labels.get(label));
        double[] scores = new double[classifier.classes().length];
        classifier.scores().predict(row, scores);
        double[] decisions = scores.length == 2 ? new double[] {scores[1] - scores[0]} : scores;
        assertArrayEquals(getNumbers(record, "score"), decisions, TOLERANCE, record.toString());
        double[] expected = getNumbers(record, "probability");
        assertEquals(expected.length > 0 ? Loss.logistic() : Loss.squared(), classifier.loss());
        if (expected.length > 0) {
            double[] probabilities = new double[expected.length];
            classifier.predictProbabilities(row, probabilities);
            assertArrayEquals(expected, probabilities, TOLERANCE, record.toString());
        }
    }

    private static Optional<FitMetadata> readMetadata(String name) throws IOException {
        return ModelFile.read(getModelPath(name), RidgeClassifier.class)
                .scores()
                .metadata();
    }

    private static Path getModelPath(String name) {
        return DIRECTORY.resolve(name + ".npz");
    }

    private static List<Map<String, String>> readRecords(String name) throws IOException {
        List<String> lines = Files.readAllLines(DIRECTORY.resolve(name + ".csv"));
        assertTrue(lines.size() > 1, name);
        String[] header = lines.get(0).split(",", -1);
        return lines.stream()
                .skip(1)
                .map(line -> {
                    String[] cells = line.split(",", -1);
                    Map<String, String> record = new HashMap<>();
                    for (int j = 0; j < header.length; j++) {
                        record.put(header[j], cells[j]);
                    }
                    return record;
                })
                .toList();
    }

    /** Returns the fields prefix0, prefix1… as numbers. */
    private static double[] getNumbers(Map<String, String> record, String prefix) {
        return IntStream.iterate(0, j -> record.containsKey(prefix + j), j -> j + 1)
                .mapToDouble(j -> Double.parseDouble(record.get(prefix + j)))
                .toArray();
    }
}
