package dev.mercer.features.fourier;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.FloatBasis;
import dev.mercer.pipeline.FloatStage;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The stage from centred rows to Fourier features: a projection, then the sinusoids while its result is in cache. Angles
 * are kept in half turns, where reducing them is exact.
 *
 * @param phases one row, with 0 for each paired frequency
 * @param pairs how many of the frequencies, the first, give a cosine and a sine
 * @param gains one row, with a further factor for each feature
 * @param extents one row, with the largest |u| of each column among the training rows
 */
public record FourierFeatureStage(
        Projection projection,
        MatrixView phases,
        int pairs,
        double amplitude,
        Optional<MatrixView> gains,
        MatrixView extents)
        implements Stage {
    /** The features of equally weighted frequencies, of which the last have these phases, in radians. */
    public static FourierFeatureStage of(Projection projection, double[] phases, double kappa0, MatrixView extents) {
        int pairs = projection.count() - phases.length;
        MatrixView shifts = MatrixView.zeros(1, projection.count());
        for (int j = 0; j < phases.length; j++) {
            shifts.set(0, pairs + j, phases[j] / Math.PI % 2);
        }
        double amplitude = Math.sqrt(kappa0 / (pairs + phases.length / 2.0));
        return new FourierFeatureStage(projection, shifts, pairs, amplitude, Optional.empty(), extents);
    }

    /** These features, each times the square root of its frequency's weight. */
    public FourierFeatureStage weighted(double[] weights) {
        MatrixView roots = MatrixView.zeros(1, outputs());
        for (int j = 0; j < outputs(); j++) {
            roots.set(0, j, Math.sqrt(weights[j < pairs ? j : j - pairs]));
        }
        return new FourierFeatureStage(projection, phases, pairs, amplitude, Optional.of(roots), extents);
    }

    @Override
    public int outputs() {
        return projection.count() + pairs;
    }

    @Override
    public long coefficients() {
        return projection.coefficients();
    }

    @Override
    public void apply(MatrixView u, MatrixView z, ScratchStack scratch) {
        MatrixView buffer = scratch.push(u.rows(), pairs > 0 ? projection.count() : 0);
        MatrixView angles = pairs > 0 ? buffer : z;
        projection.angles(u, phases, angles, scratch);
        // The largest ‖u‖² whose angles all stay below 2⁵⁰
        double reach = 0x1p100 / projection.squaredGain();
        for (int i = 0; i < u.rows(); i++) {
            if (!(u.squaredNorm(i) < reach)) {
                dropWholeTurns(angles, i);
            }
            Sinusoids.apply(pairs, amplitude, angles, z, i);
        }
        scratch.pop();
        if (gains.isPresent()) {
            z.scaleColumns(gains.get().array());
        }
    }

    @Override
    public Optional<Stage> toFloat(double tolerance) {
        return FloatFourierBounds.of(this)
                .filter(bounds -> Float32.isWithin(bounds.computeFeatureVariance(), tolerance))
                .map(bounds -> FloatStage.of(this, bounds.createBasis()));
    }

    @Override
    public List<FloatBasis> getFloatBases() {
        return FloatFourierBounds.of(this).map(FloatFourierBounds::createBasis).stream()
                .toList();
    }

    /** The derivative of cos πt, or of sin πt, is π times its value a quarter of a turn ahead. */
    @Override
    public void addGradient(double[] u, double[] v, double[] g) {
        double[] ahead = new double[projection.count()];
        Arrays.setAll(ahead, j -> phases.get(0, j) + 0.5);
        double[] slopes = Stage.product(
                v,
                new FourierFeatureStage(projection, MatrixView.row(ahead), pairs, Math.PI * amplitude, gains, extents)
                        .apply(u));
        double[] byAngle = Arrays.copyOfRange(slopes, pairs, slopes.length);
        MatrixView.row(byAngle).columnRange(0, pairs).addToRows(1, slopes);
        projection.addGradient(byAngle, g);
    }

    /** intercept + z·β. A pair needs only one cosine there: β₁·cos θ + β₂·sin θ = ‖β‖·cos(θ − atan2(β₂, β₁)). */
    public Stage fold(double[] coefficients, double intercept) {
        double[] beta = coefficients.clone();
        gains.ifPresent(MatrixView.row(beta)::multiplyEntries);
        Projection padded = projection.padToPanels();
        double[] weights = new double[padded.count()];
        MatrixView shifts = phases.padColumns(padded.count());
        for (int j = 0; j < pairs; j++) {
            weights[j] = StrictMath.hypot(beta[j], beta[pairs + j]);
            shifts.set(0, j, -StrictMath.atan2(beta[pairs + j], beta[j]) / Math.PI);
        }
        System.arraycopy(beta, 2 * pairs, weights, pairs, projection.count() - pairs);
        return new FourierFeatureStage(padded, shifts, 0, amplitude, Optional.empty(), extents).dot(weights, intercept);
    }

    private static void dropWholeTurns(MatrixView angles, int i) {
        for (int j = 0; j < angles.columns(); j++) {
            double angle = angles.get(i, j);
            if (!Double.isFinite(angle)) {
                throw new IllegalArgumentException(
                        "a row lies so many length scales from the training rows that its phases overflow; check its units");
            }
            angles.set(i, j, angle - 2 * Math.rint(angle / 2));
        }
    }
}
