package dev.mercer.evaluation.refinement;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.features.Normalization;
import dev.mercer.features.Provenance;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.DistanceProfile;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.model.Loss;
import dev.mercer.model.loss.LossFunction;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Adam;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackpropagationTest {
    /** More than two blocks, and not a multiple of their size. */
    private static final int N = 110;

    private final Random random = new Random(1);

    /** A normal, a skewed, a 0/1 and a constant column. */
    private final Matrix x = Matrix.of(IntStream.range(0, N)
            .mapToObj(i ->
                    new double[] {random.nextGaussian(), StrictMath.exp(random.nextGaussian()), random.nextInt(2), 7})
            .toArray(double[][]::new));

    /**
     * The reference is a central difference of {@link #computeReferenceLoss} in double, which errs by under 1e-6. A float32
     * gradient sums N terms of size up to 10, each after some 30 roundings, so its error is below N·10·√30·2⁻²⁴ = 4e-4.
     */
    @ParameterizedTest
    @CsvSource({"GAUSSIAN, 0", "MATERN32, 0", "MATERN52, 2", "GAUSSIAN, 3"})
    void everyGradientMatchesFiniteDifferences(KernelFamily family, int classCount) {
        TrainingData data = (classCount == 0
                        ? TrainingData.of(x, random.doubles(N).toArray())
                        : TrainingData.ofLabels(x, random.ints(N, 0, classCount).toArray()))
                .withWeights(random.doubles(N, 0.5, 2).toArray());
        Objective objective = new Objective(classCount == 0 ? Loss.squared() : Loss.logistic(), data);
        TrainingRows rows = objective.encode(data);
        EmbeddingTable table = createTable(x, classCount);
        KernelLayer layer = new KernelLayer(
                Initialization.selectLandmarks(x, table, 9, new RandomStream(0)), objective.computeIntercepts(rows), 1);
        perturb(layer.getParameters());
        layer.packOperands();
        Backpropagation pass =
                new Backpropagation(table, layer, DistanceProfile.valueOf(family.name()), objective.function, 4);
        int[] indices = RowOps.inOrder(N);
        pass.computeGradients(rows, indices, 0, N);
        table.backpropagate(pass.byTable);
        layer.backpropagate(pass.byAugmentedLandmarks, pass.byWeights, pass.byIntercepts);

        List<Adam> parameters = Stream.concat(table.getParameters().stream(), layer.getParameters().stream())
                .toList();
        double[][] values = parameters.stream()
                .map(parameter -> IntStream.range(0, parameter.values.length)
                        .mapToDouble(k -> parameter.values[k])
                        .toArray())
                .toArray(double[][]::new);
        List<ColumnKnots> columns = Initialization.selectKnots(x, true);
        Kernel kernel = Kernel.assemble(
                KernelKind.valueOf(family.name()),
                new double[] {DistanceProfile.valueOf(family.name()).rate},
                List.of());
        DoubleSupplier loss = () -> computeReferenceLoss(values, columns, table, kernel, objective.function, rows);
        double h = 1e-5;
        for (int index = 0; index < values.length; index++) {
            double largest = 0;
            // A stride that is coprime to the widths of the arrays visits each of their columns.
            for (int k = 0; k < values[index].length; k += values[index].length > 30 ? 5 : 1) {
                double original = values[index][k];
                values[index][k] = original + h;
                double above = loss.getAsDouble();
                values[index][k] = original - h;
                double expected = (above - loss.getAsDouble()) / (2 * h);
                values[index][k] = original;
                assertEquals(expected, parameters.get(index).gradient[k], 4e-4);
                largest = Math.max(largest, Math.abs(expected));
            }
            assertTrue(largest > 1e-2);
        }
    }

    /** The weighted loss, from the formulas of both classes. The parameters are s, A, g, (E, H), Lᵀ, αᵀ and b. */
    private double computeReferenceLoss(
            double[][] values,
            List<ColumnKnots> columns,
            EmbeddingTable shape,
            Kernel kernel,
            LossFunction function,
            TrainingRows rows) {
        int p = shape.embeddingWidth;
        int m = values[4].length / p;
        double[][] landmarks = Matrix.wrap(values[4], p, m).transpose().toArray();
        double sum = 0;
        for (int i = 0; i < N; i++) {
            double[] v = new double[p];
            double[] f = values[6].clone();
            for (int j = 0, first = 0;
                    j < columns.size();
                    first += columns.get(j++).knots().length) {
                ColumnKnots column = columns.get(j);
                double[] knots = column.knots();
                for (int k = 0; k < knots.length; k++) {
                    double inner = knots[k - (int) Math.signum(knots[k] - column.origin())];
                    // The part of this knot's increment that lies between the origin and x.
                    double part = inner == knots[k]
                            ? 0
                            : Math.max(0, Math.min(1, (x.get(i, j) - inner) / (knots[k] - inner)));
                    double warp = column.standardize(knots[k])
                            - column.standardize(inner)
                            + column.incrementScale() * values[2][first + k];
                    int row = (first + k) * shape.stride;
                    for (int c = 0; c < p && part > 0; c++) {
                        v[c] += part
                                * Math.exp(values[0][j])
                                * (warp * values[1][j * p + c] + column.incrementScale() * values[3][row + c]);
                    }
                    f[0] += shape.additiveWidth
                            * part
                            * Hyperparameters.ADDITIVE_FACTOR
                            * column.incrementScale()
                            * values[3][row + p];
                }
            }
            for (int l = 0; l < m; l++) {
                double similarity = kernel.value(v, landmarks[l]);
                for (int s = 0; s < f.length; s++) {
                    f[s] += values[5][s * m + l] * similarity;
                }
            }
            sum += rows.weights()[i] * function.computeValue(rows.targets()[i], f, 0);
        }
        return sum;
    }

    /** Both tables give the same sums of the same terms between the old knots. */
    @Test
    void extendingTheKnotsKeepsTheFunction() {
        EmbeddingTable table = createTable(x, 0);
        Matrix wider = x.copy();
        Arrays.setAll(wider.array(), k -> x.array()[k] * (k % 3 - 1) * 5);
        EmbeddingTable extended = table.extend(Initialization.selectKnots(wider, true));
        assertTrue(extended.toFunction().knots()[0].length > table.toFunction().knots()[0].length);
        assertEquals(0, table.toFunction().knots()[3].length);
        assertEquals(3, extended.toFunction().knots()[3].length);
        Matrix probe = x.copy();
        IntStream.range(0, N).forEach(i -> probe.set(i, 3, 0));
        assertArrayEquals(
                createMap(table).transform(probe).array(),
                createMap(extended).transform(probe).array(),
                1e-13);
    }

    private RefinedMap createMap(EmbeddingTable table) {
        return Refiner.assembleMap(
                Provenance.of(TrainingData.withoutTargets(x).getSummary(), false, 0),
                table.toFunction(),
                Kernel.gaussian(1),
                Matrix.zeros(1, table.embeddingWidth),
                Normalization.cholesky());
    }

    private EmbeddingTable createTable(Matrix rows, int classCount) {
        EmbeddingTable table = Initialization.createTable(
                rows,
                Initialization.selectKnots(rows, true),
                new double[] {1, 2, 1, 1},
                1.5,
                new Hyperparameters(N, classCount, true));
        perturb(table.getParameters());
        table.computeValues();
        return table;
    }

    private void perturb(List<Adam> parameters) {
        for (Adam parameter : parameters) {
            for (int k = 0; k < parameter.values.length; k++) {
                parameter.values[k] += (float) (0.2 * random.nextGaussian());
            }
        }
    }
}
