package dev.mercer.linalg.eigen;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;

/** A plane rotation through θ, with |θ| ≤ π/2: (x, y) ← (x·cos θ − y·sin θ, x·sin θ + y·cos θ). */
record Rotation(double cosine, double sine) {
    /** Beyond this, 1 + ζ² rounds to ζ². */
    private static final double LARGE = 0x1p27;

    /**
     * The tangent of Jacobi's rotation, the smaller of the two that zero a_pq: t = sign(ζ)/(|ζ| + √(1 + ζ²)), where ζ =
     * (a_qq − a_pp)/(2a_pq). It takes t·a_pq from a_pp and adds it to a_qq.
     */
    static double jacobiTangent(double app, double aqq, double apq) {
        double gap = aqq - app;
        if (Math.abs(gap) / LARGE > Math.abs(2 * apq)) {
            return apq / gap;
        }
        double zeta = gap / (2 * apq);
        return Math.copySign(1, zeta) / (Math.abs(zeta) + Math.sqrt(1 + zeta * zeta));
    }

    static Rotation ofTangent(double t) {
        double cosine = 1 / Math.sqrt(1 + t * t);
        return new Rotation(cosine, t * cosine);
    }

    /** Rotates rows p and q, as x and y. */
    void apply(MatrixView rows, int p, int q) {
        OPS.rotate(
                rows.columns(),
                sine,
                sine / (1 + cosine),
                rows.array(),
                rows.getIndex(p),
                rows.array(),
                rows.getIndex(q));
    }
}
