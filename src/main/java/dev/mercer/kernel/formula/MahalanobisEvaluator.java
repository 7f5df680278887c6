package dev.mercer.kernel.formula;

import dev.mercer.kernel.spectrum.SpectralDistribution;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.decomposition.Cholesky;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import java.util.Optional;

/** exp(−δᵀΛ⁻¹δ/2). With Λ = UᵀU this is the plain Gaussian kernel on rows multiplied by U⁻¹. */
public final class MahalanobisEvaluator implements KernelEvaluator {
    /** Multiplying before subtracting errs by ερ at ρ length scales from the centre: 1e-13 at this ρ. */
    public static final double MAX_WHITENED_RADIUS = 500;

    private final AffineColumnTransform coordinates;
    private final MatrixView inverseRoot;
    private final PackedMatrix packedInverseRoot;
    private final KernelEvaluator plain;

    MahalanobisEvaluator(double[] lambda, AffineColumnTransform coordinates) {
        int d = (int) Math.sqrt(lambda.length);
        coordinates.checkCount(d);
        this.coordinates = coordinates;
        this.inverseRoot = TriangularSolver.inverse(Cholesky.inPlace(MatrixView.of(Matrix.wrap(lambda, d, d)))
                .orElseThrow()
                .upper());
        this.packedInverseRoot = PackedMatrix.ofUpperTriangular(inverseRoot);
        this.plain = new DistanceEvaluator(DistanceProfile.GAUSSIAN, AffineColumnTransform.raw(d));
    }

    @Override
    public double value(double[] x, double[] y) {
        double[] value = new double[1];
        byDifference(MatrixView.row(y)).apply(MatrixView.row(x), MatrixView.row(value), new ScratchStack());
        return value[0];
    }

    /** x ↦ (x − the points' mean)·U⁻¹. */
    Stage whitening(MatrixView points) {
        return coordinates.centredOn(points).times(packedInverseRoot);
    }

    @Override
    public Stage createStage(MatrixView points) {
        Stage whiten = whitening(points);
        MatrixView whitened = MatrixView.zeros(points.rows(), coordinates.outputs());
        whiten.apply(points, whitened, new ScratchStack());
        for (int j = 0; j < points.rows(); j++) {
            if (!(whitened.squaredNorm(j) <= MAX_WHITENED_RADIUS * MAX_WHITENED_RADIUS)) {
                return byDifference(points);
            }
        }
        return whiten.then(plain.createStage(whitened));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        out.fill(1);
    }

    /** ω = U⁻¹g, for a standard normal g, has the covariance Λ⁻¹. */
    @Override
    public Spectrum spectrum() {
        return new Spectrum.Factor(SpectralDistribution.NORMAL, coordinates.axes(Optional.of(inverseRoot)));
    }

    private Stage byDifference(MatrixView points) {
        AffineColumnTransform raw = coordinates.unscaled();
        return raw.then(new ByDifference(raw.convert(points), coordinates, packedInverseRoot));
    }

    /** Multiplies every difference by U⁻¹: O(d²) a pair, and exact wherever the points lie. */
    private record ByDifference(MatrixView points, AffineColumnTransform coordinates, PackedMatrix inverseRoot)
            implements Stage {
        @Override
        public int outputs() {
            return points.rows();
        }

        @Override
        public long coefficients() {
            return (long) points.rows() * points.columns() * points.columns();
        }

        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            MatrixView delta = scratch.push(points.rows(), points.columns());
            MatrixView whitened = scratch.push(points.rows(), points.columns());
            for (int i = 0; i < x.rows(); i++) {
                delta.copyFrom(points);
                for (int j = 0; j < points.rows(); j++) {
                    delta.addToRow(j, -1, x, i);
                }
                delta.scaleColumns(coordinates.scales());
                inverseRoot.multiply(delta, whitened, scratch);
                for (int j = 0; j < points.rows(); j++) {
                    out.set(i, j, whitened.squaredNorm(j) / 2);
                }
                DistanceBasis.applyProfile(DistanceProfile.GAUSSIAN, out.columns(), 0, out.array(), out.getIndex(i));
            }
            scratch.pop();
            scratch.pop();
        }

        /** Λ⁻¹·Σ vⱼ·kⱼ·(pⱼ − x), with Λ⁻¹ = U⁻¹U⁻ᵀ. */
        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            double[] terms = Stage.product(v, apply(x));
            double[] pull = new double[x.length];
            for (int j = 0; j < terms.length; j++) {
                for (int k = 0; k < x.length && terms[j] != 0; k++) {
                    pull[k] +=
                            terms[j] * (points.get(j, k) - x[k]) * coordinates.scales()[k];
                }
            }
            double[] slopes = new double[x.length];
            inverseRoot.addTimes(new Stage.MultiplyStage(inverseRoot).apply(pull), slopes);
            MatrixView.row(g).addToRows(1, Stage.product(slopes, coordinates.scales()));
        }
    }
}
