package dev.mercer.bench.figures;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.Tuner;
import dev.mercer.features.RefinedMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeModel;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** A ring-shaped target on a flat background, and the landmarks and predictions at successive stages of one refinement. */
public final class RefinementFigure {
    private static final int ROW_COUNT = 4000;
    private static final int LANDMARK_COUNT = 12;
    private static final double NOISE_DEVIATION = 0.02;
    private static final int[] STEP_COUNTS = {1, 50, 500};
    private static final int GRID_SIZE = 160;
    private static final int COLOUR_COUNT = 24;

    private RefinementFigure() {}

    /** Returns a panel of the target, and one for each of {@code STEP_COUNTS}. */
    public static Plot[] createPlots() {
        Random random = new Random(1);
        Matrix x = Matrix.wrap(random.doubles(2 * ROW_COUNT, -1, 1).toArray(), ROW_COUNT, 2);
        double[] y = computeTargets(x);
        Arrays.setAll(y, i -> y[i] + NOISE_DEVIATION * random.nextGaussian());
        Holdout split = Holdout.of(0.2, x, y);
        double[] ticks = Plot.grid(-1, 1, GRID_SIZE);
        Matrix grid = Matrix.of(Arrays.stream(ticks)
                .boxed()
                .flatMap(u -> Arrays.stream(ticks).mapToObj(v -> new double[] {u, v}))
                .toArray(double[][]::new));

        List<Plot> plots = new ArrayList<>(List.of(createHeatMap("the target", grid, computeTargets(grid))));
        List<Matrix> history = new ArrayList<>();
        for (int stepCount : STEP_COUNTS) {
            Choice choice = refineMap(split, stepCount);
            RidgeModel model = choice.ridge().fit(split.trainingRows(), split.trainingTargets());
            String title = String.format(
                    Locale.ROOT, "%,d step%s: RMSE %.3f", stepCount, stepCount == 1 ? "" : "s", split.rmse(model));
            history.add(findPreImages(choice.refinedMap().orElseThrow(), grid));
            plots.add(drawLandmarks(createHeatMap(title, grid, model.predict(grid)), history));
        }
        return plots.toArray(Plot[]::new);
    }

    /** A ring of height 1 and radius 0.35 around (0.3, 0.25). */
    private static double[] computeTargets(Matrix x) {
        return IntStream.range(0, x.rows())
                .mapToDouble(i -> (StrictMath.hypot(x.get(i, 0) - 0.3, x.get(i, 1) - 0.25) - 0.35) / 0.12)
                .map(distance -> StrictMath.exp(-distance * distance / 2))
                .toArray();
    }

    /** Returns the first trial, which holds the fold's refined map. The seed is fixed, so a longer run extends a shorter one. */
    private static Choice refineMap(Holdout split, int stepCount) {
        return Tuner.of(LANDMARK_COUNT)
                .kernel(KernelFamily.GAUSSIAN)
                .sharedLengthScale()
                .refinementSteps(stepCount)
                .exactRows(0)
                .fit(split.trainingRows(), split.trainingTargets())
                .report()
                .trials()
                .get(0)
                .choice();
    }

    /**
     * Returns, for each landmark l, the row x of {@code grid} whose embedding is nearest, and so has the greatest
     * k(v(x), l). A Nyström map is exact against a landmark, so that value is the dot product of their features.
     */
    private static Matrix findPreImages(RefinedMap map, Matrix grid) {
        Matrix landmarkFeatures = map.nystrom().transform(map.nystrom().landmarks());
        Matrix gridFeatures = map.transform(grid).transpose().rowRange(0, landmarkFeatures.columns());
        Matrix kernelValues = landmarkFeatures.times(gridFeatures);
        return grid.selectRows(IntStream.range(0, kernelValues.rows())
                .map(k -> IntStream.range(0, grid.rows())
                        .boxed()
                        .max(Comparator.comparingDouble(i -> kernelValues.get(k, i)))
                        .orElseThrow())
                .toArray());
    }

    /** Draws each landmark at its last position in {@code history}, with a line from its first. */
    private static Plot drawLandmarks(Plot plot, List<Matrix> history) {
        Matrix first = history.get(0);
        Matrix last = history.get(history.size() - 1);
        for (int k = 0; k < first.rows(); k++) {
            Matrix ends = Matrix.of(new double[][] {first.row(k), last.row(k)});
            plot.line("", Plot.GREY, ends.column(0), ends.column(1));
        }
        return plot.dots("", Plot.GREY, first.column(0), first.column(1))
                .dots("", Plot.RED, last.column(0), last.column(1));
    }

    /** Colours each row of {@code grid} by its value, clamped to [0, 1]. */
    private static Plot createHeatMap(String title, Matrix grid, double[] values) {
        Plot plot = new Plot(260, 284).square(title, -1, 1).markerSize(8);
        for (int index = 0; index < COLOUR_COUNT; index++) {
            double level = index / (COLOUR_COUNT - 1.0);
            int colourIndex = index;
            int[] rows = IntStream.range(0, values.length)
                    .filter(i -> Math.round(Math.max(0, Math.min(1, values[i])) * (COLOUR_COUNT - 1)) == colourIndex)
                    .toArray();
            if (rows.length > 0) {
                Matrix points = grid.selectRows(rows);
                Color colour =
                        new Color((int) (242 - 190 * level), (int) (247 - 100 * level), (int) (251 - 45 * level));
                plot.dots("", colour, points.column(0), points.column(1));
            }
        }
        return plot;
    }
}
