package dev.mercer.cli.report;

import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.report.Chart.Axis;
import dev.mercer.cli.report.Chart.Mark;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.cli.report.Chart.Scale;
import dev.mercer.cli.report.Chart.Series;
import dev.mercer.cli.report.PartialDependence.Effect;
import dev.mercer.evaluation.Spread;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeClassifier;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A chart of each important input's {@link PartialDependence}. */
final class EffectCharts {
    private EffectCharts() {}

    static List<Chart> plotEffects(Schema schema, MethodResult result, Matrix rows) {
        Task task = Task.of(schema);
        return PartialDependence.computeEffects(schema, x -> task.predictOutputs(result.model(), x), rows).stream()
                .map(effect -> new Chart(
                        effect.name(),
                        String.format(Locale.ROOT, "Importance: %.3g", effect.importance()),
                        new Axis("", Scale.LINEAR, effect.categories()),
                        new Axis(task == Task.REGRESSION ? "mean prediction" : "mean probability", Scale.LINEAR),
                        createSeries(schema, result, effect)))
                .toList();
    }

    /** One curve for a regression or for the second of two classes, and otherwise one for each class that varies most. */
    private static List<Series> createSeries(Schema schema, MethodResult result, Effect effect) {
        String colour = Palette.getColour(result.method());
        if (!(result.model() instanceof RidgeClassifier classifier)) {
            return List.of(createCurve(schema.target().orElseThrow(), colour, effect, 0));
        }
        int[] classes = classifier.classes();
        if (classes.length == 2) {
            return List.of(createCurve(schema.classes().get(classes[1]), colour, effect, 1));
        }
        List<Integer> outputs = IntStream.range(0, classes.length)
                .boxed()
                .sorted(Comparator.comparingDouble(
                        t -> -computeRange(effect.means().column(t))))
                .limit(Palette.CURVES.size())
                .sorted()
                .toList();
        return IntStream.range(0, outputs.size())
                .mapToObj(k -> createCurve(
                        schema.classes().get(classes[outputs.get(k)]), Palette.CURVES.get(k), effect, outputs.get(k)))
                .toList();
    }

    private static Series createCurve(String name, String colour, Effect effect, int output) {
        double[] grid = effect.grid().stream().mapToDouble(Double::doubleValue).toArray();
        Mark mark = effect.categories().isEmpty() ? Mark.FINE_LINE : Mark.DIAMONDS;
        return new Series(name, colour, mark, Point.zip(grid, effect.means().column(output)));
    }

    private static double computeRange(double[] values) {
        Spread spread = Spread.of(values);
        return spread.highest() - spread.lowest();
    }
}
