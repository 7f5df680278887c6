package dev.mercer.io;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.io.FittedFormat.computeBound;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FourierMap;
import dev.mercer.features.HadamardFrequencies;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.NystromMap;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Predictor;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.features.spi.KnotGrid;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.DistanceProfile;
import dev.mercer.kernel.formula.MahalanobisEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * How far rounding can move a model's outputs on given rows, in any order of summation and with or without FMA. It is
 * carried through the model stage by stage.
 *
 * <p>A sum of n terms is taken to err by γ(n) = (8 + √n)·ε times the sum of their magnitudes. Folded weights are computed
 * anew on each machine, so a Nyström model's terms are those of |R|·|β|, not of |Rβ|.
 *
 * @param size for each row and output, the sum of the magnitudes of its terms
 * @param error for each row and output, the bound
 */
record RoundingErrorBound(Matrix size, Matrix error) {
    static RoundingErrorBound ofIdentity(IdentityMap map, Matrix x) {
        return new RoundingErrorBound(magnitudes(map.transform(x)), Matrix.zeros(x.rows(), x.columns()));
    }

    private static double gamma(int terms) {
        return (8 + Math.sqrt(terms)) * EPSILON;
    }

    RoundingErrorBound applyWeights(Predictor model) {
        double[] beta = model.weights();
        return times(Matrix.wrap(beta, beta.length, 1)).plus(new double[] {model.intercept()});
    }

    /** Overwrites B. */
    RoundingErrorBound times(Matrix b) {
        Matrix magnitudes = magnitudes(b);
        double gamma = gamma(b.rows());
        return new RoundingErrorBound(
                size.times(magnitudes),
                combined(size, error, (s, e) -> e + gamma * s).times(magnitudes));
    }

    RoundingErrorBound plus(double[] constants) {
        Matrix sum = size.copy();
        Arrays.setAll(sum.array(), k -> size.array()[k] + Math.abs(constants[k % constants.length]));
        return new RoundingErrorBound(sum, combined(sum, error, (s, e) -> e + gamma(0) * s));
    }

    /** k(x, p) is at most √(k(x, x)·k(p, p)), and errs by a share of that. */
    static RoundingErrorBound ofKernel(Kernel kernel, Matrix points, Matrix x) {
        Matrix size = Matrix.wrap(roots(kernel.diagonal(x)), x.rows(), 1)
                .times(Matrix.wrap(roots(kernel.diagonal(points)), 1, points.rows()));
        double share = share(kernel, x.columns());
        return new RoundingErrorBound(size, combined(size, size, (s, unused) -> share * s));
    }

    private static double share(Kernel kernel, int d) {
        double operands = kernel.operands().stream()
                .mapToDouble(operand -> share(operand, d))
                .sum();
        double gemmFactor = DistanceProfile.GAUSSIAN.roundingFactor;
        return switch (kernel.kind()) {
            case FUNCTION -> gemmFactor * gamma(d);
            case GAUSSIAN_MATRIX -> {
                // Λ is factored anew on each machine, which moves s² by γ·cond·s².
                double condition = condition(kernel.parameters());
                yield (gemmFactor + condition + MahalanobisEvaluator.MAX_WHITENED_RADIUS * Math.sqrt(condition))
                        * gamma(d);
            }
            case POLYNOMIAL -> kernel.parameters()[0] * gamma(d);
            case NORMALIZED -> 2 * operands + gamma(0);
            case AMPLITUDE, COLUMNS, RESCALED, SUM, PRODUCT -> operands + EPSILON;
            default -> DistanceProfile.of(kernel.kind()).roundingFactor * gamma(d);
        };
    }

    /** The condition number of Λ at unit diagonal, since Cholesky's error does not depend on the columns' units. */
    private static double condition(double[] lambda) {
        int d = (int) Math.sqrt(lambda.length);
        double[] unit = new double[lambda.length];
        Arrays.setAll(unit, k -> lambda[k] / Math.sqrt(lambda[k / d * (d + 1)]) / Math.sqrt(lambda[k % d * (d + 1)]));
        double[] values = SymmetricEigen.of(Matrix.wrap(unit, d, d)).values();
        return values[0] / Math.max(values[d - 1], EPSILON);
    }

    /** The error of the embedding moves each kernel value, in addition to that value's own rounding. */
    static RoundingErrorBound ofRefined(RefinedMap map, Matrix x) {
        NystromMap nystrom = map.nystrom();
        Kernel kernel = nystrom.exactKernel();
        int p = nystrom.inputs();
        RoundingErrorBound interpolated = ofInterpolation(map.piecewiseLinear(), p, x);
        // The kernel is stationary, so its bound is the same at every point.
        RoundingErrorBound values = ofKernel(kernel, nystrom.landmarks(), Matrix.zeros(x.rows(), p));
        for (int i = 0; i < x.rows(); i++) {
            double change = computeKernelChange(kernel, Arrays.copyOf(interpolated.error.row(i), p));
            MatrixView.of(values.error).addToRow(i, change < 1 ? change : 1, MatrixView.of(values.size), i);
        }
        RoundingErrorBound features = values.times(nystrom.whitening().matrix());
        return new RoundingErrorBound(
                appendColumns(features.size, interpolated.size, p),
                appendColumns(features.error, interpolated.error, p));
    }

    /** Each column has a term for both knots of its segment, and beyond its knots one for its chord. */
    private static RoundingErrorBound ofInterpolation(PiecewiseLinear function, int embeddingWidth, Matrix x) {
        KnotGrid grid = new KnotGrid(function.knots());
        MatrixView values = MatrixView.of(magnitudes(function.values()));
        Matrix size = Matrix.zeros(x.rows(), function.outputs());
        MatrixView sums = MatrixView.of(size);
        for (int j = 0; j < x.columns(); j++) {
            int first = grid.getOffset(j);
            int last = grid.getOffset(j + 1) - 1;
            for (int i = 0; i < x.rows() && first < last; i++) {
                int segment = grid.findSegment(j, x.get(i, j));
                sums.addToRow(i, 1, values, segment);
                sums.addToRow(i, 1, values, segment + 1);
                double distance = Math.max(grid.getKnot(first) - x.get(i, j), x.get(i, j) - grid.getKnot(last));
                if (distance > 0) {
                    double spans = distance / (grid.getKnot(last) - grid.getKnot(first));
                    for (int k = 0; k < embeddingWidth; k++) {
                        sums.set(i, k, sums.get(i, k) + spans * (values.get(first, k) + values.get(last, k)));
                    }
                }
            }
        }
        double gamma = gamma(3 * x.columns());
        return new RoundingErrorBound(size, combined(size, size, (s, unused) -> gamma * s));
    }

    /**
     * Bounds the change of k/κ(0) for a stationary kernel, if each column of one row changes by at most its delta. No
     * distance kernel has a slope above 1 in units of its length scale.
     */
    private static double computeKernelChange(Kernel kernel, double[] deltas) {
        double[] parameters = kernel.parameters();
        int d = deltas.length;
        IntStream columns = IntStream.range(0, d);
        double[] scaled = (switch (kernel.kind()) {
                    case COLUMNS -> Arrays.stream(parameters).map(j -> deltas[(int) j]);
                    case RESCALED -> columns.mapToDouble(j -> deltas[j] / parameters[d + j]);
                    case GAUSSIAN_MATRIX -> {
                        double condition = condition(parameters);
                        yield columns.mapToDouble(j -> deltas[j] * Math.sqrt(condition / parameters[j * (d + 1)]));
                    }
                    default ->
                        Arrays.stream(deltas).map(delta -> kernel.operands().isEmpty() ? delta / parameters[0] : delta);
                })
                .toArray();
        double change = kernel.operands().isEmpty() ? Arrays.stream(scaled).sum() : 0;
        for (Kernel operand : kernel.operands()) {
            change += computeKernelChange(operand, scaled);
        }
        return change;
    }

    /** The columns of {@code left}, and then those of {@code right} from {@code firstColumn} on. */
    private static Matrix appendColumns(Matrix left, Matrix right, int firstColumn) {
        Matrix joined = Matrix.zeros(left.rows(), left.columns() + right.columns() - firstColumn);
        MatrixView view = MatrixView.of(joined);
        view.columnRange(0, left.columns()).copyFrom(MatrixView.of(left));
        view.columnRange(left.columns(), view.columns())
                .copyFrom(MatrixView.of(right).columnRange(firstColumn, right.columns()));
        return joined;
    }

    /** A sinusoid errs as its angle does, which under a heavy-tailed spectrum differs widely between frequencies. */
    static RoundingErrorBound ofFourier(FourierMap map, Matrix x) {
        double[] centre = map.centre();
        double[] deviations = map.scaling().deviations();
        double[] phases = map.phases();
        int r = map.outputs();
        int d = map.inputs();
        int pairs = (r - phases.length) / 2;
        Matrix u = x.copy();
        Arrays.setAll(u.array(), k -> Math.abs(u.array()[k] - centre[k % d]) / deviations[k % d]);
        Matrix angles = map.structure().isEmpty()
                ? u.times(magnitudes(map.frequencies()).transpose())
                : Matrix.zeros(x.rows(), r - pairs);
        for (HadamardFrequencies term : map.structure()) {
            addAngles(term, u, angles);
        }
        double amplitude = Math.sqrt(2.0 / r) * Math.sqrt(map.kernel().value(centre, centre));
        double[] weights = map.weights().orElse(new double[0]);
        RoundingErrorBound bound = new RoundingErrorBound(Matrix.zeros(x.rows(), r), Matrix.zeros(x.rows(), r));
        for (int j = 0; j < r; j++) {
            int frequency = j < pairs ? j : j - pairs;
            double size = weights.length == 0 ? amplitude : amplitude * Math.sqrt(weights[frequency]);
            double phase = Math.PI + (frequency < pairs ? 0 : Math.abs(phases[frequency - pairs]));
            for (int i = 0; i < x.rows(); i++) {
                bound.size.set(i, j, size);
                bound.error.set(i, j, size * Math.min(2, gamma(d) * (angles.get(i, frequency) + phase)));
            }
        }
        return bound;
    }

    /** Each H·D lengthens a vector, and its error, by at most √width·max|D|, and adds log₂ width roundings of its own. */
    private static void addAngles(HadamardFrequencies term, Matrix u, Matrix angles) {
        Matrix diagonals = magnitudes(term.diagonals());
        double growth = term.mixing().map(m -> length(m.array())).orElse(1.0);
        for (int k = 0; k < diagonals.rows(); k++) {
            growth *= Math.sqrt(term.width())
                    * Arrays.stream(diagonals.row(k)).max().orElseThrow();
        }
        growth *= 1 + diagonals.rows() * Integer.numberOfTrailingZeros(term.width()) / 8.0;
        int[] columns = term.columns();
        double[] scales = term.scales();
        double[] gains = term.gains();
        for (int i = 0; i < u.rows(); i++) {
            double[] row = u.row(i);
            double[] v = new double[columns.length];
            Arrays.setAll(v, k -> row[columns[k]] * scales[k]);
            double length = growth * length(v);
            for (int j = 0, at = term.first(); j < gains.length; j++, at++) {
                angles.set(i, at, angles.get(i, at) + length * Math.abs(gains[j]));
            }
        }
    }

    static RoundingErrorBound ofConcatenation(ConcatenatedMap map, Matrix x) {
        RoundingErrorBound all =
                new RoundingErrorBound(Matrix.zeros(x.rows(), map.outputs()), Matrix.zeros(x.rows(), map.outputs()));
        double[] weights = map.weights();
        for (int k = 0, first = 0; k < weights.length; k++) {
            if (weights[k] > 0) {
                RoundingErrorBound block = computeBound(map.blocks().get(k), x);
                double root = Math.sqrt(weights[k]);
                for (int j = 0; j < block.size.columns(); j++, first++) {
                    for (int i = 0; i < x.rows(); i++) {
                        all.size.set(i, first, root * block.size.get(i, j));
                        all.error.set(i, first, root * (block.error.get(i, j) + EPSILON * block.size.get(i, j)));
                    }
                }
            }
        }
        return all;
    }

    /** zⱼ/‖z‖ errs by (eⱼ + ‖e‖·|zⱼ|/‖z‖)/(‖z‖ − ‖e‖). If z may be all rounding, it has no direction to compare. */
    static RoundingErrorBound ofRowNormalized(RowNormalizedMap map, Matrix x) {
        Matrix size = magnitudes(map.map().transform(x));
        Matrix error = computeBound(map.map(), x).error;
        for (int i = 0; i < x.rows(); i++) {
            double length = length(size.row(i));
            double doubt = length(error.row(i));
            for (int j = 0; j < size.columns(); j++) {
                boolean known = length > 2 * doubt;
                double unit = known ? size.get(i, j) / length : 1;
                double moved = known ? (error.get(i, j) + doubt * unit) / (length - doubt) : 2;
                size.set(i, j, unit);
                error.set(i, j, moved + gamma(size.columns()) * unit);
            }
        }
        return new RoundingErrorBound(size, error);
    }

    /** Overwrites its argument. */
    private static Matrix magnitudes(Matrix a) {
        Arrays.setAll(a.array(), k -> Math.abs(a.array()[k]));
        return a;
    }

    private static Matrix combined(Matrix a, Matrix b, DoubleBinaryOperator operator) {
        Matrix c = a.copy();
        Arrays.setAll(c.array(), k -> operator.applyAsDouble(a.array()[k], b.array()[k]));
        return c;
    }

    private static double[] roots(double[] values) {
        return Arrays.stream(values).map(Math::abs).map(Math::sqrt).toArray();
    }

    private static double length(double[] values) {
        return Arrays.stream(values).reduce(0, StrictMath::hypot);
    }
}
