package dev.mercer.kernel.spectrum;

import dev.mercer.linalg.buffer.MatrixView;
import java.util.function.DoubleUnaryOperator;

/** The spectrum of an elementary kernel whose length scale is 1. */
public enum SpectralDistribution {
    /** N(0, I), for the Gaussian kernel. */
    NORMAL(0),
    /** Multivariate t with 1 degree of freedom, for Matérn ν = ½. */
    STUDENT1(1),
    /** Multivariate t with 3 degrees of freedom, for Matérn ν = 3/2. */
    STUDENT3(3),
    /** Multivariate t with 5 degrees of freedom, for Matérn ν = 5/2. */
    STUDENT5(5),
    /** Independent standard Cauchy coordinates, for the Laplacian kernel. */
    CAUCHY(0),
    /** Independent standard Laplace coordinates, for the Cauchy kernel. */
    LAPLACE(0);

    private static final RadialDistribution HALF_NORMAL = RadialDistribution.of(1, 0);

    /** The degrees of freedom n of a multivariate t, and otherwise 0. */
    private final int freedom;

    SpectralDistribution(int freedom) {
        this.freedom = freedom;
    }

    /**
     * Whether ω is a radius times a uniform direction. The radial laws here are scale mixtures of normals, so the first
     * d coordinates of a draw in more dimensions are a draw in d.
     */
    public boolean isRadial() {
        return this != CAUCHY && this != LAPLACE;
    }

    /** The law of ‖ω‖ in d dimensions, for a radial law. */
    public RadialDistribution radius(int d) {
        return RadialDistribution.of(d, freedom);
    }

    /** How many uniform numbers make one frequency in d dimensions. */
    public int cubeDimension(int d) {
        return freedom > 0 ? d + 1 : d;
    }

    /**
     * Turns each row from a point of the open unit cube into a frequency, by inverse CDFs, and returns the view that
     * holds the frequencies. A multivariate t is a normal vector times √(n/χ²ₙ), and χₙ takes the first coordinate.
     */
    public MatrixView fromCube(MatrixView points) {
        MatrixView omega = points.columnRange(freedom > 0 ? 1 : 0, points.columns());
        DoubleUnaryOperator magnitude = magnitude();
        for (int i = 0; i < omega.rows(); i++) {
            for (int k = 0; k < omega.columns(); k++) {
                double centred = 2 * omega.get(i, k) - 1;
                omega.set(i, k, Math.copySign(magnitude.applyAsDouble(Math.abs(centred)), centred));
            }
        }
        if (freedom > 0) {
            RadialDistribution chi = RadialDistribution.of(freedom, 0);
            for (int i = 0; i < omega.rows(); i++) {
                omega.scaleRow(i, Math.sqrt(freedom) / chi.quantile(points.get(i, 0)));
            }
        }
        return omega;
    }

    /** The inverse CDF of one coordinate's absolute value. */
    private DoubleUnaryOperator magnitude() {
        return switch (this) {
            case CAUCHY -> p -> StrictMath.tan(Math.PI / 2 * p);
            case LAPLACE -> p -> -StrictMath.log1p(-Math.min(p, Math.nextDown(1.0)));
            case NORMAL, STUDENT1, STUDENT3, STUDENT5 -> HALF_NORMAL::quantile;
        };
    }
}
