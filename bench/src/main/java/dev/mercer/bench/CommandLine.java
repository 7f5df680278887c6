package dev.mercer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times {@code mercer fit} and {@code mercer predict} beside a script of pandas and 100 LightGBM trees, as whole
 * processes on all cores. The sides take turns, and each ratio is formed within a round. {@code -Drows=N} sets the size
 * of the tables, and {@code -Drounds=N} another odd number of rounds.
 */
public final class CommandLine {
    private static final int ROW_COUNT = Integer.getInteger("rows", 1_000_000);
    private static final int ROUND_COUNT = Integer.getInteger("rounds", 5);
    private static final int COLUMN_COUNT = 10;
    private static final int DECIMAL_PLACES = 6;
    private static final String SCRIPT = "command_line.py";

    private final Path directory;

    private CommandLine(Path directory) {
        this.directory = directory;
    }

    /** Prints the times, and the errors of both models on new rows. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (ROUND_COUNT < 1 || ROUND_COUNT % 2 == 0) {
            throw new IllegalArgumentException("-Drounds is " + ROUND_COUNT + "; it must be positive and odd");
        }
        Path directory = Files.createTempDirectory("mercer-command-line");
        try {
            new CommandLine(directory).printComparison();
        } finally {
            try (Stream<Path> files = Files.list(directory)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(directory);
        }
    }

    private void printComparison() throws IOException, InterruptedException {
        writeTable("train.csv", 1, true);
        double[] targets = writeTable("new.csv", 2, false);
        // These untimed runs build the jar, and load both sides' files into the page cache.
        measureSeconds(createMercerCommand("", "--version"));
        measureSeconds(createScriptCommand("describe"));
        Report.machine();
        Report.line(Files.readString(directory.resolve("log")).strip());
        Report.line(ROW_COUNT + " rows of " + COLUMN_COUNT + " columns, " + ROUND_COUNT + " rounds");

        double[][] fit = measureRounds(
                createMercerCommand("", "fit train.csv --target y --out model.mercer"),
                createScriptCommand("fit train.csv model.txt"));
        double[][] predict = measureRounds(
                createMercerCommand("", "predict model.mercer new.csv --out mercer.csv"),
                createScriptCommand("predict model.txt new.csv script.csv"),
                createMercerCommand("-Xmx128m", "predict model.mercer new.csv --out small-heap.csv"));
        if (Files.mismatch(directory.resolve("mercer.csv"), directory.resolve("small-heap.csv")) >= 0) {
            throw new IllegalStateException("the predictions under -Xmx128m differ from those under the default heap");
        }
        Report.header("Whole process", "Mercer, s", "Script, s", "Script over Mercer");
        printRow("fit", fit[0], fit[1]);
        printRow("predict", predict[0], predict[1]);
        printRow("predict, -Xmx128m", predict[2], predict[1]);
        Report.line("");
        Report.line(
                "RMSE on the new rows, with a noise of 1: Mercer " + Report.number(computeRmse("mercer.csv", targets))
                        + ", script " + Report.number(computeRmse("script.csv", targets)));
    }

    /** Writes rows of Friedman's first problem, whose target depends on five uniform inputs. Returns the targets. */
    private double[] writeTable(String name, long seed, boolean labelled) throws IOException {
        Random random = new Random(seed);
        double[] targets = new double[ROW_COUNT];
        try (BufferedWriter writer = Files.newBufferedWriter(directory.resolve(name), UTF_8)) {
            StringJoiner header = new StringJoiner(",", "", labelled ? ",y\n" : "\n");
            IntStream.rangeClosed(1, COLUMN_COUNT).forEach(j -> header.add("x" + j));
            writer.write(header.toString());
            for (int i = 0; i < ROW_COUNT; i++) {
                double[] x = random.doubles(COLUMN_COUNT).toArray();
                targets[i] = 10 * Math.sin(Math.PI * x[0] * x[1])
                        + 20 * (x[2] - 0.5) * (x[2] - 0.5)
                        + 10 * x[3]
                        + 5 * x[4]
                        + random.nextGaussian();
                StringJoiner line = new StringJoiner(",", "", labelled ? "," + formatCell(targets[i]) + "\n" : "\n");
                DoubleStream.of(x).forEach(value -> line.add(formatCell(value)));
                writer.write(line.toString());
            }
        }
        return targets;
    }

    private static String formatCell(double value) {
        return BigDecimal.valueOf(Math.round(value * Math.pow(10, DECIMAL_PLACES)), DECIMAL_PLACES)
                .toPlainString();
    }

    private static ProcessBuilder createMercerCommand(String javaFlags, String arguments) {
        List<String> words = new ArrayList<>(List.of(arguments.split(" ", -1)));
        words.add(0, Path.of(System.getProperty("peers"), "..", "..", "mercer").toString());
        ProcessBuilder command = new ProcessBuilder(words);
        command.environment().merge("JAVA_OPTS", javaFlags, (inherited, added) -> inherited + " " + added);
        return command;
    }

    private static ProcessBuilder createScriptCommand(String arguments) {
        return Python.command(Runtime.getRuntime().availableProcessors(), SCRIPT, arguments.split(" ", -1));
    }

    /** Returns the seconds of each command in each round. */
    private double[][] measureRounds(ProcessBuilder... commands) throws IOException, InterruptedException {
        double[][] seconds = new double[commands.length][ROUND_COUNT];
        for (int round = 0; round < ROUND_COUNT; round++) {
            for (int side = 0; side < commands.length; side++) {
                seconds[side][round] = measureSeconds(commands[side]);
            }
        }
        return seconds;
    }

    private double measureSeconds(ProcessBuilder command) throws IOException, InterruptedException {
        Path log = directory.resolve("log");
        command.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
        long start = System.nanoTime();
        if (command.start().waitFor() != 0) {
            throw new IllegalStateException(command.command() + " failed: " + Files.readString(log));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static void printRow(String label, double[] mercerSeconds, double[] scriptSeconds) {
        DoubleStream ratios =
                IntStream.range(0, ROUND_COUNT).mapToDouble(round -> scriptSeconds[round] / mercerSeconds[round]);
        Report.row(
                label,
                Summary.of(DoubleStream.of(mercerSeconds)).format(3),
                Summary.of(DoubleStream.of(scriptSeconds)).format(3),
                Summary.of(ratios).format(2));
    }

    private double computeRmse(String name, double[] targets) throws IOException {
        List<String> lines = Files.readAllLines(directory.resolve(name));
        if (lines.size() != targets.length + 1) {
            throw new IllegalStateException(name + " has " + lines.size() + " lines; expected " + (targets.length + 1));
        }
        return Math.sqrt(IntStream.range(0, targets.length)
                .mapToDouble(i -> Math.pow(Double.parseDouble(lines.get(i + 1)) - targets[i], 2))
                .average()
                .orElseThrow());
    }
}
