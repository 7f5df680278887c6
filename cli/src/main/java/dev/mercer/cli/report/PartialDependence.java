package dev.mercer.cli.report;

import dev.mercer.cli.data.RowSampler;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The effect of each input on a model f: the mean of f over background rows whose input is set to one value (Friedman
 * 2001). An input is all the columns of one {@link InputField}.
 */
final class PartialDependence {
    static final int MAX_INPUTS = 12;
    static final int MAX_CATEGORIES = 12;

    private static final int GRID_SIZE = 25;
    /** The fraction of the rows beyond each end of a grid, so that an outlier does not compress the curve. */
    private static final double TAIL_FRACTION = 0.01;

    private static final int MAX_BACKGROUND_ROWS = 200;
    private static final int MIN_RANKING_ROWS = 16;
    /** The predictions that rank all inputs together, unless {@link #MIN_RANKING_ROWS} for each is more. */
    private static final int RANKING_PREDICTIONS = 20_000;

    private final UnaryOperator<Matrix> model;
    private final Matrix rows;

    /**
     * One input's effect.
     *
     * @param importance the root mean square over rows of ‖Δf‖, when the input is taken from another row
     * @param categories the names of a categorical input's grid values, which are then their indices
     * @param means a row for each grid value, and a column for each of the model's outputs
     */
    record Effect(String name, double importance, List<Double> grid, List<String> categories, Matrix means) {}

    /** An input, and the index of its first column. */
    private record Input(InputField field, int offset) {}

    private record RankedInput(Input input, double importance) {}

    private PartialDependence(UnaryOperator<Matrix> model, Matrix rows) {
        this.model = model;
        this.rows = rows;
    }

    /** Returns the effects of the most important inputs, in descending order, without those that change no output. */
    static List<Effect> computeEffects(Schema schema, UnaryOperator<Matrix> model, Matrix rows) {
        List<Input> inputs = new ArrayList<>();
        int offset = 0;
        for (InputField field : schema.fields()) {
            inputs.add(new Input(field, offset));
            offset += field.width();
        }
        PartialDependence dependence = new PartialDependence(model, rows);
        return dependence.rankInputs(inputs).stream()
                .limit(MAX_INPUTS)
                .map(dependence::computeEffect)
                .toList();
    }

    private List<RankedInput> rankInputs(List<Input> inputs) {
        int maxRows = Math.max(MIN_RANKING_ROWS, RANKING_PREDICTIONS / inputs.size());
        Matrix sample = RowSampler.sampleRows(rows, maxRows);
        int[] donors = new Random(0).ints(sample.rows(), 0, rows.rows()).toArray();
        Matrix original = model.apply(sample);
        List<RankedInput> ranked = new ArrayList<>();
        for (Input input : inputs) {
            Matrix perturbed = sample.copy();
            for (int i = 0; i < sample.rows(); i++) {
                for (int j = input.offset; j < input.offset + input.field.width(); j++) {
                    perturbed.set(i, j, rows.get(donors[i], j));
                }
            }
            ranked.add(new RankedInput(input, computeRmsDistance(model.apply(perturbed), original)));
        }
        return ranked.stream()
                .filter(entry -> entry.importance > 0)
                .sorted(Comparator.comparingDouble(RankedInput::importance).reversed())
                .toList();
    }

    private Effect computeEffect(RankedInput ranked) {
        Input input = ranked.input;
        List<String> categories = input.field.categories();
        boolean numeric = categories.isEmpty();
        double[] grid = numeric ? selectQuantiles(input.offset) : selectCategories(input);
        Matrix background = RowSampler.sampleRows(rows, MAX_BACKGROUND_ROWS);
        double[][] means = new double[grid.length][];
        for (int g = 0; g < grid.length; g++) {
            Object value = numeric ? (Object) grid[g] : categories.get((int) grid[g]);
            for (int i = 0; i < background.rows(); i++) {
                input.field.encodeInto(value, background.array(), i * background.columns() + input.offset);
            }
            means[g] = computeColumnMeans(model.apply(background));
        }
        List<String> names = numeric
                ? List.of()
                : Arrays.stream(grid).mapToObj(k -> categories.get((int) k)).toList();
        double[] positions = numeric
                ? grid
                : IntStream.range(0, grid.length).asDoubleStream().toArray();
        return new Effect(
                input.field.name(),
                ranked.importance,
                Arrays.stream(positions).boxed().toList(),
                names,
                Matrix.of(means));
    }

    /** Returns every distinct value of the column if they are few, and otherwise values at evenly spaced ranks. */
    private double[] selectQuantiles(int column) {
        double[] sorted = Arrays.stream(rows.column(column)).sorted().toArray();
        double[] distinct = Arrays.stream(sorted).distinct().toArray();
        if (distinct.length <= GRID_SIZE) {
            return distinct;
        }
        double[] grid = selectRanks(sorted);
        // Where most rows are tied, the ranks of the distinct values cover the others.
        return 2 * grid.length > GRID_SIZE ? grid : selectRanks(distinct);
    }

    private static double[] selectRanks(double[] sorted) {
        return IntStream.range(0, GRID_SIZE)
                .mapToDouble(g -> TAIL_FRACTION + (1 - 2 * TAIL_FRACTION) * g / (GRID_SIZE - 1))
                .map(level -> sorted[(int) Math.round(level * (sorted.length - 1))])
                .distinct()
                .toArray();
    }

    /** Returns category indices: those at evenly spaced ranks of their first value, or else the most frequent. */
    private double[] selectCategories(Input input) {
        if (input.field.categoryValues().isEmpty()) {
            return selectFrequentCategories(input);
        }
        double[] values = input.field.categoryValues().orElseThrow().column(0);
        int[] ascending = IntStream.range(0, values.length)
                .boxed()
                .sorted(Comparator.comparingDouble(k -> values[k]))
                .mapToInt(Integer::intValue)
                .toArray();
        return Arrays.stream(RowSampler.sampleIndices(ascending, MAX_CATEGORIES))
                .asDoubleStream()
                .toArray();
    }

    /** Returns the indices of the most frequent categories that occur in the rows, in the schema's order. */
    private double[] selectFrequentCategories(Input input) {
        double[] counts = IntStream.range(0, input.field.width())
                .mapToDouble(k -> Arrays.stream(rows.column(input.offset + k)).sum())
                .toArray();
        return IntStream.range(0, counts.length)
                .filter(k -> counts[k] > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(k -> -counts[k]))
                .limit(MAX_CATEGORIES)
                .sorted()
                .mapToDouble(k -> k)
                .toArray();
    }

    private static double[] computeColumnMeans(Matrix values) {
        return IntStream.range(0, values.columns())
                .mapToDouble(t -> Arrays.stream(values.column(t))
                        .map(value -> value / values.rows())
                        .sum())
                .toArray();
    }

    /** By {@code hypot}, so that no square overflows. */
    private static double computeRmsDistance(Matrix a, Matrix b) {
        double norm = 0;
        for (int i = 0; i < a.rows(); i++) {
            for (int t = 0; t < a.columns(); t++) {
                norm = StrictMath.hypot(norm, a.get(i, t) - b.get(i, t));
            }
        }
        return norm / Math.sqrt(a.rows());
    }
}
