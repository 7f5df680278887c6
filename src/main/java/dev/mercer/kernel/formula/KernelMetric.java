package dev.mercer.kernel.formula;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns that a kernel reads, and the Euclidean metric in which it measures them: in length scales, after any
 * rescaling. The squared distances of a product's factors add; those of a sum's terms are averaged by amplitude. A
 * kernel without a length scale counts its coordinates as it gets them.
 */
public final class KernelMetric {
    private final boolean[] read;
    /** For each raw column, its factor in the part of the metric that is diagonal. */
    private final double[] scales;

    private final List<FullMatrix> fullMatrices = new ArrayList<>();

    private record FullMatrix(MahalanobisEvaluator formula, double share) {}

    /** The geometry of the kernel on raw rows of this width. */
    public KernelMetric(Kernel kernel, int inputs) {
        read = new boolean[inputs];
        scales = new double[inputs];
        visit(kernel, AffineColumnTransform.raw(inputs), 1);
    }

    /** The raw columns that the kernel reads, in ascending order. Rows that agree in these are the same to it. */
    public int[] columns() {
        return IntStream.range(0, read.length).filter(j -> read[j]).toArray();
    }

    /** Raw rows as points whose plain distances are this metric's. The origin, one raw row, is subtracted first. */
    public MatrixView embed(MatrixView rows, MatrixView origin) {
        int[] columns = columns();
        List<Stage> whitenings = new ArrayList<>();
        int width = columns.length;
        for (FullMatrix part : fullMatrices) {
            Stage whitening = part.formula().whitening(origin);
            whitenings.add(whitening);
            width += whitening.outputs();
        }
        MatrixView points = MatrixView.zeros(rows.rows(), width);
        double[] x = rows.array();
        double[] u = points.array();
        double[] zero = origin.toMatrix().array();
        for (int i = 0; i < rows.rows(); i++) {
            if (columns.length == read.length) {
                OPS.rescale(read.length, x, rows.getIndex(i), zero, 0, scales, u, points.getIndex(i));
                continue;
            }
            for (int k = 0, from = rows.getIndex(i), to = points.getIndex(i); k < columns.length; k++) {
                int j = columns[k];
                u[to + k] = (x[from + j] - zero[j]) * scales[j];
            }
        }
        for (int p = 0, left = columns.length; p < whitenings.size(); p++) {
            MatrixView part = points.columnRange(left, left + whitenings.get(p).outputs());
            new StageExecutor(read.length, whitenings.get(p)).run(rows, part);
            part.scale(Math.sqrt(fullMatrices.get(p).share()));
            left += part.columns();
        }
        return points;
    }

    private void visit(Kernel kernel, AffineColumnTransform coordinates, double share) {
        double[] p = kernel.parameters();
        List<Kernel> operands = kernel.operands();
        switch (kernel.kind()) {
            case POLYNOMIAL, FUNCTION -> add(coordinates, share);
            case GAUSSIAN_MATRIX -> {
                add(coordinates, 0);
                fullMatrices.add(new FullMatrix(new MahalanobisEvaluator(p, coordinates), share));
            }
            case COLUMNS -> visit(operands.get(0), coordinates.select(p), share);
            case RESCALED -> visit(operands.get(0), coordinates.rescaled(p), share);
            case AMPLITUDE, NORMALIZED, PRODUCT -> {
                for (Kernel operand : operands) {
                    visit(operand, coordinates, share);
                }
            }
            case SUM -> {
                double total = amplitude(kernel);
                for (Kernel operand : operands) {
                    visit(operand, coordinates, total > 0 ? share * (amplitude(operand) / total) : share);
                }
            }
            default -> add(DistanceProfile.of(kernel.kind()).createEvaluator(p[0], coordinates).inLengthScales, share);
        }
    }

    private void add(AffineColumnTransform coordinates, double share) {
        for (int k = 0; k < coordinates.outputs(); k++) {
            int j = coordinates.column(k);
            read[j] = true;
            double added = Math.sqrt(share) * coordinates.scales()[k];
            scales[j] = scales[j] == 0 ? added : StrictMath.hypot(scales[j], added);
        }
    }

    /** κ(0), with 1 for each part that is not stationary. */
    private static double amplitude(Kernel kernel) {
        List<Kernel> operands = kernel.operands();
        return switch (kernel.kind()) {
            case AMPLITUDE -> kernel.parameters()[0] * amplitude(operands.get(0));
            case SUM -> amplitude(operands.get(0)) + amplitude(operands.get(1));
            case PRODUCT -> amplitude(operands.get(0)) * amplitude(operands.get(1));
            case NORMALIZED -> 1;
            default -> operands.isEmpty() ? 1 : amplitude(operands.get(0));
        };
    }
}
