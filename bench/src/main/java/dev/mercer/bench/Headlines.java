package dev.mercer.bench;

import static dev.mercer.bench.Contender.EJML;
import static dev.mercer.bench.Contender.NETLIB;
import static dev.mercer.bench.Contender.OJALGO;
import static dev.mercer.bench.Contender.OPENBLAS;
import static dev.mercer.bench.Contender.PLAIN_LOOP;
import static dev.mercer.bench.Contender.PYTORCH;
import static dev.mercer.bench.Contender.SCIKIT_LEARN;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The main operations beside their peers in the same precision, by the protocol of {@link Rounds}. A first argument is a
 * regular expression, and only work whose label holds a match is run.
 */
public final class Headlines {
    private final PythonTimer python;
    private final Pattern filter;

    private Headlines(PythonTimer python, Pattern filter) {
        this.python = python;
        this.filter = filter;
    }

    public static void main(String[] arguments) {
        Jmh.runOnOneThreadHere();
        Report.machine();
        try (PythonTimer python = new PythonTimer()) {
            Report.header("Work", "Mercer", "Peer", "Peer's time", "Ratio");
            new Headlines(python, Pattern.compile(arguments.length > 0 ? arguments[0] : "")).compareAll();
        }
    }

    private void compareAll() {
        for (Precision precision : Precision.values()) {
            compare(new Work(Operation.GEMM, 1100, 1100, 1100, precision), OPENBLAS);
            compare(new Work(Operation.FOURIER_TRANSFORM, 11_000, 15, 1000, precision), SCIKIT_LEARN, PYTORCH);
            compare(new Work(Operation.NYSTROM_TRANSFORM, 11_000, 15, 1000, precision), SCIKIT_LEARN, PYTORCH);
            compare(new Work(Operation.FOURIER_PREDICT, 11_000, 15, 1000, precision), PYTORCH);
            compare(new Work(Operation.NYSTROM_PREDICT, 11_000, 15, 1000, precision), PYTORCH);
            compare(new Work(Operation.FOURIER_RIDGE, 50_000, 15, 1000, precision), SCIKIT_LEARN, PYTORCH);
            compare(new Work(Operation.NYSTROM_RIDGE, 50_000, 15, 1000, precision), PYTORCH);
            compare(new Work(Operation.NYSTROM_ROW, 1000, 15, 1000, precision), PLAIN_LOOP);
            compare(new Work(Operation.FOURIER_ROW, 1000, 15, 1000, precision), PLAIN_LOOP);
            compare(new Work(Operation.REFINED_ROW, 1000, 16, 256, precision), PLAIN_LOOP);
        }
        compare(new Work(Operation.NYSTROM_UNIFORM_FIT, 11_000, 15, 1000), SCIKIT_LEARN, PYTORCH);
        compare(new Work(Operation.GEMM, 500, 500, 500), OPENBLAS, NETLIB, EJML);
        compare(new Work(Operation.JACOBI, 500, 15, 0), OPENBLAS);
        compare(new Work(Operation.EIGEN, 500, 15, 0), OPENBLAS, OJALGO);
        compare(new Work(Operation.SYMMETRIC_PSEUDOINVERSE, 500, 15, 0), OPENBLAS);
    }

    private void compare(Work work, Contender... peers) {
        if (filter.matcher(work.label()).find()) {
            Rounds rounds = new Rounds(python, work, List.of(peers), Jmh.ITERATION_MILLIS);
            for (Contender peer : peers) {
                Report.row(
                        work.label(),
                        Report.time(rounds.getTime(Contender.MERCER).median()),
                        peer.label,
                        Report.time(rounds.getTime(peer).median()),
                        rounds.getRatio(peer).format(3));
            }
        }
    }
}
