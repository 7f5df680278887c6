package dev.mercer.bench;

import static dev.mercer.bench.Contender.OPENBLAS;
import static dev.mercer.bench.Contender.SCIKIT_LEARN;
import static dev.mercer.bench.Precision.FLOAT32;
import static dev.mercer.bench.Precision.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Each operation that a peer has, on small, large and awkward shapes, as how many times as fast Mercer is. All run in one
 * JVM, whose compiled code must therefore serve them all. A first argument is a regular expression that picks operations.
 */
public final class Shapes {
    /** Rows, columns and features. */
    private static final int[][] SHAPES = {
        {1, 1, 32},
        {1, 784, 1024},
        {7, 3, 37},
        {7, 17, 8192},
        {100, 1, 257},
        {100, 17, 1021},
        {100, 784, 2048},
        {2003, 784, 509},
        {100_000, 1, 32},
        {100_000, 3, 127},
        {100_000, 17, 256},
        {100_000, 784, 64}
    };

    private static final int[][] ROWS_ALONE = {
        {7, 3, 0}, {100, 1, 0}, {100, 17, 0}, {100, 784, 0}, {509, 17, 0}, {2003, 1, 0}, {2003, 17, 0}, {2003, 784, 0}
    };

    private static final int[][] PRODUCTS = {
        {7, 7, 7},
        {61, 61, 61},
        {509, 509, 509},
        {1, 1024, 1024},
        {1024, 1024, 1},
        {7, 784, 2048},
        {4096, 1, 4096},
        {3, 100_000, 3},
        {17, 100_000, 17},
        {100_000, 784, 3},
        {100_000, 17, 3},
        {100_000, 3, 17}
    };

    private static final int[][] RECTANGLES = {
        {7, 3, 0}, {100, 17, 0}, {100, 784, 0}, {509, 509, 0}, {2003, 784, 0}, {100_000, 3, 0}, {100_000, 17, 0}
    };

    private static final Operation[] ON_FEATURES = {
        Operation.GAUSSIAN_GRAM,
        Operation.LAPLACIAN_GRAM,
        Operation.MATERN_GRAM,
        Operation.POLYNOMIAL_GRAM,
        Operation.STANDARDIZE,
        Operation.FOURIER_INDEPENDENT_FIT,
        Operation.FOURIER_FIT,
        Operation.FOURIER_TRANSFORM,
        Operation.FOURIER_RIDGE,
        Operation.FOURIER_PREDICT,
        Operation.NYSTROM_UNIFORM_FIT,
        Operation.NYSTROM_FIT,
        Operation.NYSTROM_EIGEN_FIT,
        Operation.NYSTROM_SEEDED_FIT,
        Operation.NYSTROM_KMEANS_FIT,
        Operation.NYSTROM_TRANSFORM,
        Operation.NYSTROM_RIDGE,
        Operation.NYSTROM_PREDICT,
        Operation.RIDGE,
        Operation.CLASSIFIER,
        Operation.CLASSIFY,
        Operation.LEAVE_ONE_OUT,
        Operation.PCA,
        Operation.PCA_TRANSFORM,
        Operation.NEIGHBOURS
    };

    private static final Operation[] IN_FLOAT32 = {
        Operation.FOURIER_TRANSFORM,
        Operation.FOURIER_RIDGE,
        Operation.FOURIER_PREDICT,
        Operation.NYSTROM_TRANSFORM,
        Operation.NYSTROM_RIDGE,
        Operation.NYSTROM_PREDICT,
        Operation.CLASSIFY,
        Operation.PCA_TRANSFORM
    };

    private final PythonTimer python;
    private final Pattern filter;

    private Shapes(PythonTimer python, Pattern filter) {
        this.python = python;
        this.filter = filter;
    }

    public static void main(String[] arguments) {
        Jmh.runOnOneThreadHere();
        Report.machine();
        try (PythonTimer python = new PythonTimer()) {
            Shapes shapes = new Shapes(python, Pattern.compile(arguments.length > 0 ? arguments[0] : ""));
            shapes.table(SCIKIT_LEARN, FLOAT64, SHAPES, ON_FEATURES);
            shapes.table(SCIKIT_LEARN, FLOAT64, ROWS_ALONE, Operation.EXACT_RIDGE, Operation.EXACT_PCA);
            shapes.table(OPENBLAS, FLOAT64, PRODUCTS, Operation.GEMM);
            shapes.table(OPENBLAS, FLOAT64, RECTANGLES, Operation.PSEUDOINVERSE);
            shapes.table(SCIKIT_LEARN, FLOAT32, SHAPES, IN_FLOAT32);
            shapes.table(OPENBLAS, FLOAT32, PRODUCTS, Operation.GEMM);
        }
    }

    private void table(Contender peer, Precision precision, int[][] shapes, Operation... operations) {
        List<String> titles = new ArrayList<>(List.of("Against " + peer.label + ", " + precision));
        Stream.of(shapes)
                .forEach(shape ->
                        titles.add(work(operations[0], shape, precision).shape()));
        Report.header(titles.toArray(String[]::new));
        for (Operation operation : operations) {
            if (filter.matcher(operation.label() + ", " + precision).find()) {
                List<Work> row = Stream.of(shapes)
                        .map(shape -> work(operation, shape, precision))
                        .toList();
                // A first round lets the compiler meet every route that these shapes take.
                row.stream()
                        .filter(Shapes::hasPeer)
                        .forEach(work -> Jmh.measureHere(Contender.MERCER, work, 4 * Jmh.SHORT_ITERATION_MILLIS));
                Report.row(Stream.concat(
                                Stream.of(operation.label()), row.stream().map(work -> ratio(work, peer)))
                        .toArray(String[]::new));
            }
        }
    }

    private String ratio(Work work, Contender peer) {
        if (!hasPeer(work)) {
            return "";
        }
        return Report.number(
                new Rounds(python, work, List.of(peer), Jmh.SHORT_ITERATION_MILLIS)
                        .getRatio(peer)
                        .median(),
                2);
    }

    private static boolean hasPeer(Work work) {
        return switch (work.operation()) {
            case CLASSIFIER, LEAVE_ONE_OUT, PCA, NEIGHBOURS -> work.n() > 1;
            // scikit-learn would take minutes over the landmarks that these first fit.
            case NYSTROM_TRANSFORM, NYSTROM_PREDICT -> work.r() <= 2048;
            default -> true;
        };
    }

    private static Work work(Operation operation, int[] shape, Precision precision) {
        return new Work(operation, shape[0], shape[1], shape[2], precision);
    }
}
