package dev.mercer.bench.suite;

import ai.onnxruntime.OrtException;
import dev.mercer.bench.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Tuned models beside boosted trees: {@code bench/run suite.Suite DATA_DIRECTORY [PART...] [SET...]}. The defaults are all
 * parts and all sets. The part {@code latency} times the models that the last {@code loss} saved in the work directory,
 * which is {@code bench/target/suite} unless the system property {@code workDirectory} is set.
 */
public final class Suite {
    static final int LARGE_FEATURE_COUNT = 512;
    static final int SMALL_FEATURE_COUNT = 128;

    private enum Part {
        LOSS,
        VARIANTS,
        LATENCY,
        QUANTILE,
        HUBER
    }

    private Suite() {}

    /** Prints the tables of the selected parts. */
    public static void main(String[] arguments) throws IOException, OrtException {
        if (arguments.length == 0 || !Files.isDirectory(Path.of(arguments[0], "suite"))) {
            throw new IllegalArgumentException("usage: bench/run suite.Suite DATA_DIRECTORY [PART...] [SET...], where"
                    + " DATA_DIRECTORY must contain the directory suite; see docs/data.md");
        }
        List<String> names = List.of(arguments).subList(1, arguments.length);
        List<String> validNames = Stream.<Enum<?>>concat(Stream.of(Part.values()), Stream.of(SuiteSet.values()))
                .map(Suite::formatName)
                .toList();
        if (!validNames.containsAll(names)) {
            throw new IllegalArgumentException("the parts and sets are " + names + "; each must be in " + validNames);
        }
        List<SuiteSet> sets = selectValues(SuiteSet.values(), names);
        Path defaultDirectory =
                Path.of(System.getProperty("peers")).resolveSibling("target").resolve("suite");
        Path workDirectory = Path.of(System.getProperty("workDirectory", defaultDirectory.toString()));
        Report.machine();
        try (SuiteFiles files = new SuiteFiles(Path.of(arguments[0]), workDirectory)) {
            for (Part part : selectValues(Part.values(), names)) {
                switch (part) {
                    case LOSS -> LossTables.printSets(files, sets);
                    case VARIANTS -> LossTables.printVariants(files, sets);
                    case LATENCY -> LatencyTable.printSets(files, sets);
                    case QUANTILE -> OtherLossTables.printQuantileCoverage(files, sets);
                    case HUBER -> OtherLossTables.printHuberError(files, sets);
                }
            }
        }
    }

    /** Returns the name of a part or set in arguments, file names and tables. */
    static String formatName(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    static double computeGeometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElseThrow());
    }

    /** Returns the {@code values} that are in {@code names}, or all of them if none is. */
    private static <T extends Enum<T>> List<T> selectValues(T[] values, List<String> names) {
        List<T> selected = Stream.of(values)
                .filter(value -> names.contains(formatName(value)))
                .toList();
        return selected.isEmpty() ? List.of(values) : selected;
    }
}
