package dev.mercer.bench.suite;

import dev.mercer.bench.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** The work directory, and the {@code suite.py} process that writes the encoded rows and the trees into it. */
final class SuiteFiles implements AutoCloseable {
    private final Path workDirectory;
    private final Python python;

    /** LightGBM's test loss and tree count, and the absolute tolerance for float32 predictions. */
    record TreeExport(double loss, int treeCount, double tolerance) {}

    SuiteFiles(Path dataDirectory, Path workDirectory) throws IOException {
        this.workDirectory = Files.createDirectories(workDirectory);
        int threadCount = Runtime.getRuntime().availableProcessors();
        this.python = new Python(threadCount, "suite.py", dataDirectory.toString(), workDirectory.toString());
    }

    /** Encodes and reads {@code set}. The {@code suffix} is empty, {@code -small} or {@code -noise}. */
    SuiteCase readCase(SuiteSet set, String suffix) throws IOException {
        String name = Suite.formatName(set) + suffix;
        runCommand("prepare", name, set.isClassification());
        return new SuiteCase(
                name,
                set.isClassification(),
                SuiteCase.Rows.of(readTable(name, "train.csv")),
                SuiteCase.Rows.of(readTable(name, "test.csv")));
    }

    /** Trains LightGBM and saves its model. */
    FitResult trainTrees(SuiteCase data) {
        double[] answer = runCommand("train", data.name(), data.isClassification());
        return new FitResult(answer[0], answer[1]);
    }

    /** Converts the model that {@link #trainTrees} saved for the two Java runtimes. */
    TreeExport exportTrees(SuiteCase data) {
        double[] answer = runCommand("export", data.name(), data.isClassification());
        return new TreeExport(answer[0], (int) answer[1], answer[2]);
    }

    Path getPath(String caseName, String extension) {
        return workDirectory.resolve(caseName + "." + extension);
    }

    Path getModelPath(String caseName, int featureCount) {
        return getPath(caseName, featureCount + ".mercer");
    }

    double[][] readTable(String caseName, String extension) throws IOException {
        try (Stream<String> lines = Files.lines(getPath(caseName, extension))) {
            return lines.map(line -> parseNumbers(line, ",")).toArray(double[][]::new);
        }
    }

    private double[] runCommand(String command, String caseName, boolean isClassification) {
        python.send(command + " " + caseName + (isClassification ? " classification" : " regression"));
        return parseNumbers(python.receive(), " ");
    }

    private static double[] parseNumbers(String line, String delimiter) {
        return Arrays.stream(line.split(delimiter, -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @Override
    public void close() {
        python.close();
    }
}
