package dev.mercer.features.fourier;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.List;

/** The linear map from a centred row u to its angles ω·u/π, in half turns. Immutable; it allocates nothing once warm. */
public interface Projection {
    /** The number of frequencies. */
    int count();

    /** About how many stored numbers one row is multiplied by. */
    long coefficients();

    /** A bound on angle²/‖u‖². */
    double squaredGain();

    /** Overwrites {@code angles} with the angles of the rows u plus the single row {@code phases}. */
    void angles(MatrixView u, MatrixView phases, MatrixView angles, ScratchStack scratch);

    /** The transposed map: adds Σ vⱼ·ωⱼ/π to g. */
    void addGradient(double[] v, double[] g);

    /** Returns this projection, with its last frequency repeated where that leaves the routines no scalar remainder. */
    default Projection padToPanels() {
        return this;
    }

    /** By one product with the frequencies, which are the rows of the matrix. */
    static Projection dense(Matrix frequencies) {
        MatrixView omega = MatrixView.of(frequencies).transposed();
        PackedMatrix halfTurns = PackedMatrix.of(omega.rows(), omega.columns(), (left, panel) -> {
            panel.copyFrom(omega.columnRange(left, left + panel.columns()));
            panel.scale(1 / Math.PI);
        });
        return new Dense(halfTurns, MatrixView.of(frequencies).sumOfSquares() / (Math.PI * Math.PI));
    }

    /** By adding up the terms. */
    static Projection structured(List<HadamardTerm> terms) {
        double gain = terms.stream().mapToDouble(HadamardTerm::gain).sum();
        return new Structured(
                terms, terms.stream().mapToInt(HadamardTerm::end).max().orElseThrow(), gain * gain);
    }

    /** The frequencies in radians, one to a row: coordinate k of each is its angle at the unit vector eₖ. */
    default Matrix frequencies(int inputs) {
        Matrix omega = Matrix.zeros(count(), inputs);
        MatrixView unit = MatrixView.zeros(1, inputs);
        MatrixView noPhases = MatrixView.zeros(1, count());
        MatrixView angles = MatrixView.zeros(1, count());
        ScratchStack scratch = new ScratchStack();
        for (int k = 0; k < inputs; k++) {
            unit.fill(0);
            unit.set(0, k, Math.PI);
            angles(unit, noPhases, angles, scratch);
            MatrixView.of(omega).columnRange(k, k + 1).copyFrom(angles.transposed());
        }
        return omega;
    }

    /** See {@link #dense}. */
    record Dense(PackedMatrix omega, double squaredGain) implements Projection {
        @Override
        public Projection padToPanels() {
            return new Dense(omega.padColumns(PackedMatrix.getPaddedWidth(count())), squaredGain);
        }

        @Override
        public int count() {
            return omega.columns();
        }

        @Override
        public long coefficients() {
            return (long) omega.rows() * omega.columns();
        }

        @Override
        public void angles(MatrixView u, MatrixView phases, MatrixView angles, ScratchStack scratch) {
            omega.multiplyAdd(phases, 1, u, angles, scratch);
        }

        @Override
        public void addGradient(double[] v, double[] g) {
            omega.addTimes(v, g);
        }
    }

    /** See {@link #structured}. */
    record Structured(List<HadamardTerm> terms, int count, double squaredGain) implements Projection {
        @Override
        public long coefficients() {
            return terms.stream().mapToLong(HadamardTerm::coefficients).sum();
        }

        @Override
        public void angles(MatrixView u, MatrixView phases, MatrixView angles, ScratchStack scratch) {
            for (int i = 0; i < u.rows(); i++) {
                System.arraycopy(phases.array(), phases.getIndex(0), angles.array(), angles.getIndex(i), count);
            }
            for (int t = 0; t < terms.size(); t++) {
                terms.get(t).addAngles(u, angles, scratch);
            }
        }

        @Override
        public void addGradient(double[] v, double[] g) {
            terms.forEach(term -> term.addGradient(v, g));
        }
    }
}
