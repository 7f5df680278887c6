package dev.mercer.cli.report;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.RowSampler;
import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.report.Chart.Point;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.Validation;
import dev.mercer.features.ColumnSummary;
import dev.mercer.features.Fitted;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.io.Schema;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final String MARKUP = "<b>cost</b> & \"size\" </p> {{method}} é";

    @Test
    void namesStayTextAndNothingIsLoaded() {
        Document page = renderPage(createFindings(50));
        assertEquals(MARKUP, page.select("#description").text());
        assertEquals(MARKUP, page.select("#effects h3").text());
        assertEquals(List.of(), page.select("b, link, [src], [href]"));
        assertEquals(2, page.select("script").size());
        assertEquals(
                8, page.select("figure:has(figcaption:matches(\\w+)) .chart").size());
    }

    @Test
    void lossesAreThoseOfEachSeedsOwnFit() {
        Findings findings = createFindings(50);
        Holdout split = findings.split();
        double[] expected = IntStream.range(3, 8)
                .mapToDouble(seed -> split.rmse(
                        choice(MapKind.FOURIER, seed).ridge().fit(split.trainingRows(), split.trainingTargets())))
                .toArray();
        Chart loss = findChart(renderPage(findings), "Held-out loss");
        double[] drawn = points(loss, "Fourier").stream()
                .filter(point -> point.x() == 8)
                .skip(1) // the median
                .mapToDouble(Point::y)
                .toArray();
        // Ten terms near 1 or below, summed in two ways.
        assertArrayEquals(expected, drawn, 1e-14);
        assertEquals(List.of(new Point(4, 0.7), new Point(8, 0.7)), points(loss, "linear"));
    }

    @Test
    void largeFilesAreSampledAndSaySo() {
        Document page = renderPage(createFindings(30_000));
        assertTrue(page.select("#size").text().contains("train on 20,000 rows and score on 5,000, sampled"));
        assertEquals(List.of(), points(findChart(page, "Held-out loss"), "linear"));
        assertEquals(
                Report.MAX_PLOTTED_ROWS,
                points(findChart(page, "Predicted against"), "Nyström").size());
        assertEquals(List.of(32, 64, 128, 256, 512, 1024), Sweep.selectSizes(100_000, IntStream.range(0, 6)));
        assertEquals(List.of(1), Sweep.selectSizes(1, IntStream.range(0, 6)));
    }

    @Test
    void aSampleOfAnHourlySeriesSeesEveryHour() {
        int[] picked = RowSampler.sampleIndices(IntStream.range(0, 2400).toArray(), 100);
        assertEquals(24, Arrays.stream(picked).map(t -> t % 24).distinct().count());
        assertEquals(100, Arrays.stream(picked).map(t -> t / 24).distinct().count());
    }

    /** 60 rows make bins of 20. The first extends to the 30 tied rows, and the last takes the remainder. */
    @Test
    void calibrationBinsKeepTiesTogether() {
        List<Point> points = IntStream.range(0, 60)
                .mapToObj(i -> i < 30 ? new Point(i, 1) : new Point(-1, i % 3))
                .toList();
        List<Point> bins = CalibrationCharts.averageBins(points);
        assertArrayEquals(
                new double[] {-1, 14.5}, bins.stream().mapToDouble(Point::x).toArray(), 1e-14);
        assertArrayEquals(
                new double[] {1, 1}, bins.stream().mapToDouble(Point::y).toArray(), 1e-14);
    }

    /** With scores (0, x·ln 3), the second class has probability ¼ at x = −1 and ¾ at x = 1. */
    @Test
    void calibrationComparesProbabilitiesWithFrequencies() {
        Matrix weights = Matrix.of(new double[][] {{0, StrictMath.log(3)}});
        MultiRidgeModel scores = MultiRidgeModel.of(
                IdentityMap.of(1), weights, new double[2], InputRange.of(new double[] {-1}, new double[] {1}));
        MethodResult result =
                createResult(Method.LINEAR, RidgeClassifier.of(scores, new int[] {0, 1}, Loss.logistic()));
        Matrix x = Matrix.wrap(
                IntStream.range(0, 40).mapToDouble(i -> i < 20 ? -1 : 1).toArray(), 40, 1);
        double[] y = IntStream.range(0, 40)
                .mapToDouble(i -> i < 2 || i >= 24 ? 1 : 0)
                .toArray();
        Schema schema = Schema.of("x").withTarget("y").withClasses(List.of("no", "yes"));
        Chart chart = CalibrationCharts.plotCalibration(schema, List.of(result), x, y);
        assertArrayEquals(
                new double[] {0.25, 0.75},
                points(chart, "linear").stream().mapToDouble(Point::x).toArray(),
                1e-14);
        assertArrayEquals(new double[] {0.1, 0.8}, heights(chart, "linear"), 1e-14);
    }

    /** f = a + 10·[kind is q], where a is 0, 1 or 2 with mean 1, half the rows are q, and f does not read b. */
    @Test
    void effectsAreMeansOverRowsInOrderOfImportance() {
        Schema schema = Schema.of("a", "b", "kind")
                .withCategories("kind", List.of("p", "q"))
                .withTarget("y");
        Matrix rows = Matrix.of(IntStream.range(0, 60)
                .mapToObj(i -> new double[] {i % 3, i, 1 - i % 2, i % 2})
                .toArray(double[][]::new));
        RidgeModel model = RidgeModel.of(
                IdentityMap.of(4),
                new double[] {1, 0, 0, 10},
                0,
                ColumnSummary.of(rows).range());
        List<Chart> charts = EffectCharts.plotEffects(schema, createResult(Method.REFINED, model), rows);
        assertEquals(List.of("kind", "a"), charts.stream().map(Chart::title).toList());
        assertEquals(List.of("p", "q"), charts.get(0).x().categories());
        assertArrayEquals(new double[] {1, 11}, heights(charts.get(0), "y"), 1e-13);
        assertArrayEquals(new double[] {5, 6, 7}, heights(charts.get(1), "y"), 1e-13);
    }

    @Test
    void onlyTheMostImportantInputsAreDrawn() {
        List<String> names = IntStream.range(0, 30).mapToObj(j -> "x" + j).toList();
        Matrix rows = Matrix.of(IntStream.range(0, 50)
                .mapToObj(i -> DoubleStream.generate(() -> i).limit(30).toArray())
                .toArray(double[][]::new));
        Matrix weights = Matrix.wrap(IntStream.range(0, 30).asDoubleStream().toArray(), 30, 1);
        assertEquals(
                IntStream.range(0, PartialDependence.MAX_INPUTS)
                        .mapToObj(k -> "x" + (29 - k))
                        .toList(),
                PartialDependence.computeEffects(Schema.of(names), x -> x.times(weights), rows).stream()
                        .map(PartialDependence.Effect::name)
                        .toList());
    }

    /** W = [[1, ½], [½, 1]] has the eigenvalues 1.5 and 0.5, and a threshold of 0.4 lies at 0.6. */
    @Test
    void theSpectrumShowsWhatTheCutOffDrops() {
        Nystrom spec =
                Nystrom.of(Kernel.gaussianGamma(StrictMath.log(2)), 2).normalization(Normalization.truncated(0.4));
        Chart chart = SpectrumChart.of(spec, Matrix.of(new double[][] {{0}, {1}}));
        assertArrayEquals(new double[] {1.5}, heights(chart, "kept"), 1e-14);
        assertArrayEquals(new double[] {0.5}, heights(chart, "dropped"), 1e-14);
        assertArrayEquals(new double[] {0.6, 0.6}, heights(chart, "cut-off"), 1e-14);
    }

    /** The rows 0, 1 and 5 have the mean 2, so with ℓ = 2 they lie at −1, −½ and 1½. */
    @Test
    void coveragePicksOutTheRowFarFromTheLandmark() {
        Matrix x = Matrix.of(new double[][] {{0}, {1}, {5}});
        Chart chart = CoverageChart.of(
                Nystrom.of(Kernel.gaussian(2), Landmarks.atRows(0)).fit(x), List.of(2.0), x);
        List<Point> worst = points(chart, "residual");
        assertEquals(1, worst.size());
        assertEquals(1.5, Math.abs(worst.get(0).x()), 1e-14);
        assertEquals(
                2.5,
                Math.abs(worst.get(0).x() - points(chart, "landmarks").get(0).x()),
                1e-14);
    }

    @Test
    void coverageAcceptsLengthScalesOfAnyRatio() {
        Matrix x = Matrix.of(new double[][] {{0, 1}, {1, 3}, {5, 2}});
        Chart chart = CoverageChart.of(
                Nystrom.of(Kernel.gaussian(2), Landmarks.atRows(0)).fit(x), List.of(2.0, 1e8), x);
        assertEquals(1.5, Math.abs(points(chart, "residual").get(0).x()), 1e-12);
    }

    private static Findings createFindings(int rowCount) {
        double[] values =
                IntStream.range(0, rowCount).mapToDouble(i -> i * 0.37 % 6).toArray();
        Matrix x = Matrix.wrap(values, rowCount, 1);
        double[] y = Arrays.stream(values).map(StrictMath::sin).toArray();
        Schema schema = Schema.of(MARKUP).withTarget("y");
        Holdout split = Holdout.ofLast(0.2, x, y);
        Choice nystrom = choice(MapKind.NYSTROM, 3);
        RidgeModel model = nystrom.ridge().fit(split.trainingRows(), split.trainingTargets());
        return new Findings(
                new Examples(MARKUP, schema, x, Matrix.wrap(y, rowCount, 1)),
                split,
                "Scored on the last fifth.",
                Validation.lastQuarter(),
                Map.of(Method.NYSTROM, nystrom, Method.FOURIER, choice(MapKind.FOURIER, 3)),
                Method.NYSTROM,
                List.of(createResult(Method.LINEAR, model), createResult(Method.NYSTROM, model)));
    }

    private static MethodResult createResult(Method method, Fitted model) {
        OptionalDouble absent = OptionalDouble.empty();
        return new MethodResult(method, model, 1, List.of(), 1, 0.7, absent, absent, Duration.ZERO, 5, 8);
    }

    private static Choice choice(MapKind map, long seed) {
        return new Choice(KernelFamily.GAUSSIAN, List.of(1.0), map, 8, Normalization.cholesky(), 0.01, seed);
    }

    private static Document renderPage(Findings findings) {
        return Jsoup.parse(Report.html(findings, model -> ((RidgeModel) model).weights().length));
    }

    private static Chart findChart(Document page, String title) {
        return new Gson()
                .fromJson(page.select(".chart[aria-label^=" + title + "]").attr("data-chart"), Chart.class);
    }

    private static List<Point> points(Chart chart, String name) {
        return chart.series().stream()
                .filter(series -> series.name().startsWith(name))
                .flatMap(series -> series.points().stream())
                .toList();
    }

    private static double[] heights(Chart chart, String name) {
        return points(chart, name).stream().mapToDouble(Point::y).toArray();
    }
}
