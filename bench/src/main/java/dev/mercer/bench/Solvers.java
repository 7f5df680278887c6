package dev.mercer.bench;

import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.Solver;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Times whole ridge fits on a Matérn 3/2 map, under the default solver and the direct one. Run it as {@code
 * JAVA_OPTS=-Xmx4g bench/run Solvers [ROWS LANDMARKS]}; the default is 100,000 rows and 8,192 landmarks.
 */
public final class Solvers {
    private static final int COLUMN_COUNT = 9;
    private static final int TEST_ROW_COUNT = 20_000;
    private static final double PENALTY = 0.1;

    private Solvers() {}

    public static void main(String[] arguments) {
        int rowCount = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100_000;
        int landmarkCount = arguments.length > 0 ? Integer.parseInt(arguments[1]) : 8192;
        Matrix x = Work.normal(rowCount, COLUMN_COUNT, 1);
        double[] y = generateTargets(x, 2);
        Matrix testX = Work.normal(TEST_ROW_COUNT, COLUMN_COUNT, 3);
        double[] testY = generateTargets(testX, 4);
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.matern32(Math.sqrt(COLUMN_COUNT)), landmarkCount), PENALTY);
        Report.machine();
        Report.header("Solver", "Iterations", "Fit", "Test RMSE");
        for (Solver solver : new Solver[] {Solver.automatic(), Solver.direct()}) {
            AtomicInteger iterationCount = new AtomicInteger();
            long start = System.nanoTime();
            RidgeModel model = ridge.solver(solver.listener(progress -> iterationCount.set(progress.iteration())))
                    .fit(x, y);
            double seconds = (System.nanoTime() - start) / 1e9;
            Report.row(
                    solver.kind().toString(),
                    iterationCount.toString(),
                    Report.time(seconds),
                    Report.number(Streaming.computeRmse(testY, model.predict(testX)), 5));
        }
    }

    /** Returns Σ sin(xⱼ + xⱼ₊₁) + x₀·|x₁|, with noise of deviation 0.3. */
    private static double[] generateTargets(Matrix x, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] y = new double[x.rows()];
        for (int i = 0; i < y.length; i++) {
            y[i] = x.get(i, 0) * Math.abs(x.get(i, 1)) + random.nextGaussian(0, 0.3);
            for (int j = 1; j < COLUMN_COUNT; j++) {
                y[i] += Math.sin(x.get(i, j - 1) + x.get(i, j));
            }
        }
        return y;
    }
}
