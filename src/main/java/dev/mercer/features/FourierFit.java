package dev.mercer.features;

import dev.mercer.features.fourier.HadamardSampler;
import dev.mercer.features.fourier.Leverage;
import dev.mercer.features.fourier.Sampler;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.kernel.formula.KernelMetric;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One fit of a {@link RandomFourier} spec, to a map of any of the three forms.
 *
 * <p>A paired frequency counts twice as much as one with a phase, and a construction is unbiased only in the plain mean
 * over its frequencies. So the two kinds are drawn apart.
 */
final class FourierFit {
    /** In length scales. Rows this far from the centre have phases ω·u that are off by about 2⁻¹⁰ radians. */
    private static final double WIDEST_SPAN = 0x1p42;

    private final StationaryKernel kernel;
    private final Spectrum spectrum;
    private final Provenance provenance;
    private final Matrix sample;
    private final ColumnSummary summary;
    private final int pairs;
    private final double[] phases;
    private final RandomStream random;

    FourierFit(
            StationaryKernel kernel,
            Provenance provenance,
            Matrix sample,
            ColumnSummary summary,
            int outputs,
            int pairs) {
        this.kernel = kernel;
        this.spectrum = KernelEvaluator.of(kernel, sample.columns()).spectrum();
        checkSpan(provenance.scaling().onRawRows(kernel), summary.range());
        this.provenance = provenance;
        this.sample = sample;
        this.summary = summary;
        this.pairs = pairs;
        this.phases = new double[outputs - 2 * pairs];
        RandomStream seeded = new RandomStream(provenance.seed());
        this.random = seeded.split();
        Arrays.setAll(phases, j -> 2 * Math.PI * seeded.uniform());
    }

    Spectrum spectrum() {
        return spectrum;
    }

    FourierMap dense(Sampler sampler) {
        Matrix omega = newFrequencies();
        for (MatrixView kind : kinds(MatrixView.of(omega))) {
            sampler.draw(spectrum, kind, random);
        }
        return FourierMap.of(kernel, provenance, summary.means(), omega, phases);
    }

    FourierMap structured(HadamardSampler sampler) {
        List<HadamardFrequencies> terms = Stream.concat(
                        sampler.draw(spectrum, 0, pairs, random).stream(),
                        sampler.draw(spectrum, pairs, phases.length, random).stream())
                .map(HadamardFrequencies::new)
                .toList();
        return FourierMap.structured(kernel, provenance, summary.means(), terms, phases);
    }

    /** The penalty is set against a sum over rows, so it shrinks with the sample. */
    FourierMap weighted(double lambda) {
        double[] centre = summary.means();
        Matrix rows = sample.selectRows(random.split().sample(sample.rows(), Leverage.MAX_ROWS));
        MatrixView u =
                MatrixView.of(new StageExecutor(centre.length, FourierMap.centred(centre, provenance)).run(rows));
        double penalty = lambda / summary.count() * u.rows() / kernel.value(centre, centre);
        Matrix omega = newFrequencies();
        double[] weights = new double[omega.rows()];
        for (int kind = 0; kind < 2; kind++) {
            MatrixView frequencies = kinds(MatrixView.of(omega)).get(kind);
            MatrixView kindWeights = kinds(MatrixView.column(weights)).get(kind);
            Leverage.draw(spectrum, u, penalty, frequencies, kindWeights, random);
        }
        return FourierMap.weighted(kernel, provenance, centre, omega, phases, weights);
    }

    /** A dense map holds its frequencies as drawn, as its own copy and packed. */
    private Matrix newFrequencies() {
        int count = pairs + phases.length;
        HeapChecks.checkMatrices(
                "the frequencies", 3, count, sample.columns(), "use fewer features or Frequencies.fastfood()");
        return Matrix.zeros(count, sample.columns());
    }

    /** One far value drags the centre with it, and every other row is then lost in the rounding of x − centre. */
    private static void checkSpan(Kernel kernel, InputRange range) {
        double[] lowest = range.lowest();
        double[] highest = range.highest();
        KernelMetric geometry = new KernelMetric(kernel, lowest.length);
        MatrixView span = geometry.embed(MatrixView.row(highest), MatrixView.row(lowest));
        if (!(span.squaredNorm(0) <= WIDEST_SPAN * WIDEST_SPAN)) {
            int[] columns = geometry.columns();
            // Under a full matrix Λ no column has a span of its own, and the raw one decides.
            int j = columns[
                    IntStream.range(0, columns.length)
                            .boxed()
                            .max(Comparator.<Integer>comparingDouble(k -> span.get(0, k))
                                    .thenComparingDouble(k -> highest[columns[k]] - lowest[columns[k]]))
                            .orElseThrow()];
            throw new IllegalArgumentException("column " + j + " ranges from " + lowest[j] + " to " + highest[j]
                    + ", so the rows span over 4e12 length scales and Fourier features would lose them to rounding;"
                    + " remove outliers, lengthen the scale, or use Nystrom");
        }
    }

    /** The rows of the paired frequencies, and of those with phases. */
    private List<MatrixView> kinds(MatrixView rows) {
        return List.of(rows.rowRange(0, pairs), rows.rowRange(pairs, rows.rows()));
    }
}
