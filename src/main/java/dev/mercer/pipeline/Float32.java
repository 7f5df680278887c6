package dev.mercer.pipeline;

import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The accuracy that float32 input requests, and the probabilistic rounding bound that shows it (Higham and Mary 2019).
 *
 * <p>Rounding a value v adds an error that is taken as independent and uniform within ±u·|v|, with u = 2⁻²⁴. Variances are
 * in units of u²/3, so that rounding v adds v². The bound is six standard deviations, which such errors exceed with a
 * probability below 2·exp(−18) = 3e-8.
 */
public final class Float32 {
    /** The error allowed in a prediction, in standard deviations of the target. */
    public static final double PREDICTION_TOLERANCE = 1e-3;

    /** The error allowed in a feature, in units of √k(x, x). */
    public static final double FEATURE_TOLERANCE = 1e-4;

    /** The unit roundoff u. */
    public static final double UNIT_ROUNDOFF = 0x1p-24;

    /** The standard deviations in a bound. */
    public static final double DEVIATIONS = 6;

    /** The terms that a matrix product adds in one chain. */
    private static final int CHAIN_LENGTH = 256;

    private Float32() {}

    /** Returns whether the bound on an error of this variance is within the tolerance. It is false for NaN. */
    public static boolean isWithin(double variance, double tolerance) {
        return DEVIATIONS * UNIT_ROUNDOFF * Math.sqrt(variance / 3) <= tolerance;
    }

    /** Converts each stage that its tolerance allows, and keeps the others. Returns empty if none is converted. */
    public static Optional<List<Stage>> convertEach(List<Stage> stages, IntToDoubleFunction tolerances) {
        List<Stage> converted = IntStream.range(0, stages.size())
                .mapToObj(
                        k -> stages.get(k).toFloat(tolerances.applyAsDouble(k)).orElse(stages.get(k)))
                .toList();
        return converted.equals(stages) ? Optional.empty() : Optional.of(converted);
    }

    /** Returns the most roundings that one term passes through, in a matrix product of this depth. */
    public static double countProductRoundings(int depth) {
        return Math.min(depth, CHAIN_LENGTH) + (double) depth / CHAIN_LENGTH;
    }

    /** Returns whether values of this magnitude leave room in a float for their products and sums. */
    public static boolean isModerate(double magnitude) {
        return magnitude >= 0x1p-30 && magnitude <= 0x1p60;
    }
}
