package dev.mercer.io;

import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.mercer.features.Fitted;
import dev.mercer.features.NystromMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Files that other writers left. Those in version1/ and version2/ are kept for good: {@link #main} adds one for each new example, and
 * never replaces any. The others come from python/make_fixtures.py.
 */
class FixturesTest {
    private static final Path FIXTURES = Path.of("test/resources/dev/mercer/io");
    private static final Path VERSION_1 = FIXTURES.resolve("version1");

    /** Run in src/. */
    public static void main(String[] unused) throws IOException {
        for (Map.Entry<String, Fitted> example : Examples.all().entrySet()) {
            int version = new Editor(Examples.bytes(example.getValue())).archive.getVersion();
            Path file = Files.createDirectories(FIXTURES.resolve("version" + version))
                    .resolve(example.getKey() + ".npz");
            if (!Files.exists(file)) {
                ModelFile.write(example.getValue(), Examples.SCHEMA, file);
            }
        }
    }

    @Test
    void everyFittedClassHasAStoredFileThatStillLoadsWithAllOfItsParts() throws IOException {
        Set<String> covered = new HashSet<>();
        for (Path file : Stream.concat(list(VERSION_1).stream(), list(FIXTURES.resolve("version2")).stream())
                .toList()) {
            // Loading checks the outputs that the file's writer computed.
            ModelFile.Contents<Fitted> contents = ModelFile.readWithSchema(file, Fitted.class, Examples.FUNCTION);
            covered.add(contents.fitted().getClass().getName());
            assertEquals(Optional.of(Examples.SCHEMA), contents.schema());
            Editor kept = new Editor(Files.readAllBytes(file));
            Editor again = new Editor(Examples.bytes(contents.fitted(), Examples.SCHEMA));
            assertEquals(kept.definition(), again.definition(), file.toString());
        }
        List<String> missing = new ClassFileImporter()
                        .importUrl(Fitted.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation())
                        .get(Fitted.class)
                        .getAllSubclasses()
                        .stream()
                        .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
                        .map(JavaClass::getName)
                        .filter(name -> !covered.remove(name))
                        .toList();
        assertEquals(List.of(), missing, "give each a format and an example, and run this class's main");
        assertEquals(Set.of(), covered, "the search for classes missed these");
    }

    @Test
    void everyKindOfKernelIsInAVersion1File() throws IOException {
        Kernel kernel = ModelFile.read(VERSION_1.resolve("every-kernel.npz"), NystromMap.class, Examples.FUNCTION)
                .kernel();
        Kernel chiSquared = ModelFile.read(VERSION_1.resolve("chi-squared.npz"), NystromMap.class)
                .kernel();
        for (KernelKind kind : KernelKind.values()) {
            assertTrue(kernel.plus(chiSquared).contains(kind), kind.name());
        }
    }

    @Test
    void aClassifierKeepsItsLossWhichIsSquaredIfAbsent() throws IOException {
        Path file = VERSION_1.resolve("logistic-classifier.npz");
        assertEquals(
                Loss.logistic(), ModelFile.read(file, RidgeClassifier.class).loss());
        assertEquals(
                Loss.squared(),
                ModelFile.read(VERSION_1.resolve("classifier.npz"), RidgeClassifier.class)
                        .loss());
        byte[] invalid =
                new Editor(Files.readAllBytes(file)).set("loss", "HUBER").bytes();
        IOException error =
                assertThrows(IOException.class, () -> ModelFile.read(new ByteArrayInputStream(invalid), Fitted.class));
        assertTrue(error.getMessage().contains("SQUARED or LOGISTIC"), error.getMessage());
    }

    @Test
    void aFileThatPythonRewroteGivesTheSameModel() throws IOException {
        byte[] original = Examples.bytes(ModelFile.read(VERSION_1.resolve("classifier.npz"), Fitted.class));
        List<Path> files = list(FIXTURES.resolve("rewritten"));
        assertEquals(4, files.size());
        for (Path file : files) {
            assertArrayEquals(original, Examples.bytes(ModelFile.read(file, Fitted.class)), file.toString());
            assertEquals(Optional.of(Examples.SCHEMA), ModelFile.readSchema(file));
        }
    }

    @Test
    void exportedModelsAgreeWithScikitLearn() throws IOException {
        Path directory = FIXTURES.resolve("scikit-learn");
        Map<String, List<String[]>> cases = Files.readAllLines(directory.resolve("expected.csv")).stream()
                .map(line -> line.split(",", -1))
                .collect(groupingBy(cells -> cells[0]));
        assertEquals(list(directory).size() - 1, cases.size());
        for (Map.Entry<String, List<String[]>> each : cases.entrySet()) {
            Fitted model = ModelFile.read(directory.resolve(each.getKey() + ".npz"), Fitted.class);
            Matrix table = Matrix.of(each.getValue().stream()
                    .map(cells -> Stream.of(cells)
                            .skip(1)
                            .mapToDouble(Double::parseDouble)
                            .toArray())
                    .toArray(double[][]::new));
            Matrix outputs =
                    Examples.outputs(model, table.transpose().rowRange(0, 3).transpose());
            assertEquals(table.columns() - 3, outputs.columns());
            for (int j = 0; j < outputs.columns(); j++) {
                double[] expected = table.column(3 + j);
                DoubleSummaryStatistics range = Arrays.stream(expected).summaryStatistics();
                assertArrayEquals(expected, outputs.column(j), 1e-9 * (range.getMax() - range.getMin()), each.getKey());
            }
        }
    }

    @Test
    void exportedMultiTargetMapHasResidualsThatBoundItsKernelError() throws IOException {
        Path file = FIXTURES.resolve("scikit-learn/kernel-ridge-targets.npz");
        NystromMap map =
                (NystromMap) ModelFile.read(file, MultiRidgeModel.class).map();
        Matrix x = map.landmarks();
        Matrix z = map.transform(x);
        Matrix approximation = z.times(z.transpose());
        double[] residuals = map.residuals(x);
        // K − ZZᵀ is positive semidefinite with the residuals on its diagonal, so Cauchy–Schwarz bounds each entry.
        for (int i = 0; i < x.rows(); i++) {
            for (int j = 0; j < i; j++) {
                double error = map.kernel().value(x.row(i), x.row(j)) - approximation.get(i, j);
                assertTrue(error * error <= residuals[i] * residuals[j], "rows " + i + " and " + j + ": " + error);
            }
        }
    }

    @Test
    void scikitLearnsFeatureNamesAreTheSchema() throws IOException {
        assertEquals(
                Optional.of(Schema.of("größe", " a=b\\c", "📈\n")),
                ModelFile.readSchema(FIXTURES.resolve("scikit-learn/rbf.npz")));
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }
}
