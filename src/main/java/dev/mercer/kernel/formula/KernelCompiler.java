package dev.mercer.kernel.formula;

import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;

/** Turns an expression into formulas. Column subsets and rescalings pass down to the leaves, as their coordinates. */
final class KernelCompiler {
    private KernelCompiler() {}

    static KernelEvaluator resolve(Kernel kernel, AffineColumnTransform coordinates) {
        double[] p = kernel.parameters();
        return switch (kernel.kind()) {
            case GAUSSIAN_MATRIX -> new MahalanobisEvaluator(p, coordinates);
            case POLYNOMIAL -> new PolynomialEvaluator((int) p[0], p[1], p[2], coordinates);
            case FUNCTION ->
                kernel.function().orElseThrow() instanceof EmbeddedKernel embedded
                        ? embedded.createEvaluator(coordinates)
                        : new FunctionEvaluator(kernel.function().orElseThrow(), coordinates);
            case AMPLITUDE -> new AmplitudeEvaluator(p[0], operand(kernel, 0, coordinates));
            case NORMALIZED -> new NormalizedEvaluator(operand(kernel, 0, coordinates));
            case COLUMNS -> operand(kernel, 0, coordinates.select(p));
            case RESCALED -> operand(kernel, 0, coordinates.rescaled(p));
            case SUM, PRODUCT ->
                new BinaryEvaluator(
                        kernel.kind() == KernelKind.PRODUCT,
                        operand(kernel, 0, coordinates),
                        operand(kernel, 1, coordinates),
                        coordinates.inputs());
            default -> DistanceProfile.of(kernel.kind()).createEvaluator(p[0], coordinates);
        };
    }

    private static KernelEvaluator operand(Kernel kernel, int index, AffineColumnTransform coordinates) {
        return resolve(kernel.operands().get(index), coordinates);
    }
}
