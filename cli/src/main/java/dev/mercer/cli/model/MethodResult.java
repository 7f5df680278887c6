package dev.mercer.cli.model;

import dev.mercer.features.Fitted;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/**
 * One method's row in a comparison.
 *
 * @param method the method
 * @param model its fit on the training rows
 * @param features the number of weights for each output
 * @param lengthScales ℓ of each column, in standardized units; empty for the linear and the refined model
 * @param penalty λ
 * @param loss the {@link Task#getMeasure measure} on the held-out rows
 * @param errorRate the fraction of the held-out rows that are misclassified; empty for a regression
 * @param kernelError ‖K − ZZᵀ‖/‖K‖ on held-out rows, in the Frobenius norm; empty for the linear model, and for
 *     the refined one, whose landmarks fit the target and not the kernel
 * @param fitTime one fit of the chosen settings, without the search or the refinement
 * @param predictionNanos one warm call on a single row
 * @param bytes the size of the numbers that a prediction reads
 */
public record MethodResult(
        Method method,
        Fitted model,
        int features,
        List<Double> lengthScales,
        double penalty,
        double loss,
        OptionalDouble errorRate,
        OptionalDouble kernelError,
        Duration fitTime,
        double predictionNanos,
        long bytes) {}
