package dev.mercer.features;

import dev.mercer.features.fourier.FourierFeatureStage;
import dev.mercer.features.fourier.HadamardTerm;
import dev.mercer.features.fourier.Projection;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.kernel.formula.AffineColumnTransform;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A fitted {@link RandomFourier} map.
 *
 * <p>Let u be the row less the {@link #centre()}, divided by the scaling's deviations. The last q frequencies have a
 * phase each, and the p before them are paired. The r = 2p + q features are √(2κ(0)/r) times: cos ω·u for each paired
 * frequency, then sin ω·u for each paired one, then cos(ω·u + b) for each one with a phase.
 *
 * <p>A map has one of three forms, each with its factory: dense ({@link #of}), {@link #weighted} if it has {@link
 * #weights()}, and {@link #structured} if it has a {@link #structure()}.
 */
public final class FourierMap extends FeatureMap {
    private final StationaryKernel kernel;
    private final double[] centre;
    private final Form form;
    private final double[] phases;
    private final FourierFeatureStage sinusoids;

    /** Either a matrix, perhaps with one row of weights, or terms. */
    private record Form(Optional<Matrix> omega, Optional<Matrix> weights, List<HadamardFrequencies> terms) {}

    private FourierMap(
            StationaryKernel kernel,
            Provenance provenance,
            double[] centre,
            Form form,
            double[] phases,
            FourierFeatureStage sinusoids) {
        super(provenance, centred(centre, provenance).then(sinusoids));
        this.kernel = kernel;
        this.centre = centre;
        this.form = form;
        this.phases = phases;
        this.sinusoids = sinusoids;
    }

    /** The dense map with these parts. There are no more phases than frequencies. */
    public static FourierMap of(
            StationaryKernel kernel, Provenance provenance, double[] centre, Matrix frequencies, double[] phases) {
        Matrix omega = checkedCopy(frequencies, provenance);
        Form form = new Form(Optional.of(omega), Optional.empty(), List.of());
        return assemble(kernel, provenance, centre, form, Projection.dense(omega), phases);
    }

    /** The dense map in which each frequency has a weight w above 0, which multiplies its features by √w. */
    public static FourierMap weighted(
            StationaryKernel kernel,
            Provenance provenance,
            double[] centre,
            Matrix frequencies,
            double[] phases,
            double[] weights) {
        Matrix omega = checkedCopy(frequencies, provenance);
        double[] w = weights.clone();
        Checks.requireSize("weights", w.length, omega.rows(), "values");
        for (int j = 0; j < w.length; j++) {
            Checks.positive("weights[" + j + "]", w[j]);
        }
        Form form = new Form(Optional.of(omega), Optional.of(Matrix.wrap(w, 1, w.length)), List.of());
        return assemble(kernel, provenance, centre, form, Projection.dense(omega), phases);
    }

    /** The map whose frequencies are the sums of these terms, which leave none out up to the last. */
    public static FourierMap structured(
            StationaryKernel kernel,
            Provenance provenance,
            double[] centre,
            List<HadamardFrequencies> structure,
            double[] phases) {
        Form form = new Form(Optional.empty(), Optional.empty(), List.copyOf(structure));
        List<HadamardTerm> terms = form.terms().stream().map(part -> part.term).toList();
        checkTerms(terms, provenance.scaling().columns());
        return assemble(kernel, provenance, centre, form, Projection.structured(terms), phases);
    }

    /** The kernel as the spec gave it, which sees rows after {@link #scaling()}. */
    public StationaryKernel kernel() {
        return kernel;
    }

    @Override
    public Kernel exactKernel() {
        return scaling().onRawRows(kernel);
    }

    /** The point that is subtracted from each row, in raw units. */
    public double[] centre() {
        return centre.clone();
    }

    /** One frequency ω to a row, in radians for each standardized unit. A structured map computes them on each call. */
    public Matrix frequencies() {
        return form.omega()
                .map(Matrix::copy)
                .orElseGet(() -> sinusoids.projection().frequencies(inputs()));
    }

    /** The weight of each frequency, if the map is {@link #weighted}. */
    public Optional<double[]> weights() {
        return form.weights().map(w -> w.row(0));
    }

    /** The terms of a {@link #structured} map. Empty for the other forms. */
    public List<HadamardFrequencies> structure() {
        return form.terms();
    }

    /** The phases b of the last frequencies, in radians. */
    public double[] phases() {
        return phases.clone();
    }

    @Override
    Stage fold(double[] beta, double intercept) {
        return centred(centre, provenance()).then(sinusoids.fold(beta, intercept));
    }

    @Override
    List<Object> definition() {
        return List.of(
                exactKernel(), Matrix.wrap(centre, 1, centre.length), form, Matrix.wrap(phases, 1, phases.length));
    }

    @Override
    public String toString() {
        return "Fourier map to " + outputs() + " features from "
                + sinusoids.projection().count() + " frequencies";
    }

    /** The stage from raw rows to u. */
    static Stage centred(double[] centre, Provenance provenance) {
        return AffineColumnTransform.of(centre, provenance.scaling().deviations());
    }

    private static FourierMap assemble(
            StationaryKernel kernel,
            Provenance provenance,
            double[] centre,
            Form form,
            Projection projection,
            double[] phases) {
        Checks.requireSize("the centre", centre.length, provenance.scaling().columns(), "columns");
        double[] ownCentre = Checks.finite("centre", centre.clone());
        double[] b = Checks.finite("phases", phases.clone());
        if (b.length > projection.count()) {
            throw new IllegalArgumentException("there are " + b.length + " phases; give at most one for each of the "
                    + projection.count() + " frequencies");
        }
        FourierFeatureStage plain = FourierFeatureStage.of(
                projection, b, kernel.value(ownCentre, ownCentre), computeExtents(ownCentre, provenance));
        FourierFeatureStage sinusoids =
                form.weights().map(w -> plain.weighted(w.row(0))).orElse(plain);
        return new FourierMap(kernel, provenance, ownCentre, form, b, sinusoids);
    }

    /** The largest |u| of each column within the training range. */
    private static MatrixView computeExtents(double[] centre, Provenance provenance) {
        Stage coordinates = centred(centre, provenance);
        double[] low = coordinates.apply(provenance.range().lowest());
        double[] high = coordinates.apply(provenance.range().highest());
        Arrays.setAll(high, j -> Math.max(Math.abs(low[j]), Math.abs(high[j])));
        return MatrixView.row(high);
    }

    private static Matrix checkedCopy(Matrix frequencies, Provenance provenance) {
        return MatrixChecks.requireFiniteNonEmpty(
                "frequencies", frequencies.copy(), provenance.scaling().columns());
    }

    private static void checkTerms(List<HadamardTerm> terms, int inputs) {
        Checks.requirePositive("the number of terms", terms.size());
        int covered = 0;
        for (HadamardTerm term : terms.stream()
                .sorted(Comparator.comparingInt(HadamardTerm::first))
                .toList()) {
            if (term.first() > covered) {
                throw new IllegalArgumentException("no term covers frequency " + covered + "; leave no gap");
            }
            covered = Math.max(covered, term.end());
            int column = Arrays.stream(term.axes().columns()).max().orElseThrow();
            if (column >= inputs) {
                throw new IllegalArgumentException(
                        "a term reads column " + column + ", but rows have " + inputs + " columns; count them from 0");
            }
        }
    }
}
