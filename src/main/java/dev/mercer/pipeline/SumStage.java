package dev.mercer.pipeline;

import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import java.util.List;
import java.util.Optional;

/** The sum of stages of the same width. */
public record SumStage(List<Stage> terms) implements Stage {
    @Override
    public int outputs() {
        return terms.get(0).outputs();
    }

    @Override
    public int widest() {
        return terms.stream().mapToInt(Stage::widest).reduce(1, Math::max);
    }

    @Override
    public long coefficients() {
        return terms.stream().mapToLong(Stage::coefficients).sum();
    }

    /** Each term may use an equal part of the tolerance. */
    @Override
    public Optional<Stage> toFloat(double tolerance) {
        return Float32.convertEach(terms, k -> tolerance / terms.size()).map(SumStage::new);
    }

    @Override
    public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
        out.fill(0);
        MatrixView term = scratch.push(in.rows(), out.columns());
        // An iterator would be an allocation.
        for (int k = 0; k < terms.size(); k++) {
            terms.get(k).apply(in, term, scratch);
            out.add(1, term);
        }
        scratch.pop();
        MatrixChecks.noOverflow(out);
    }

    @Override
    public void addGradient(double[] x, double[] v, double[] g) {
        terms.forEach(term -> term.addGradient(x, v, g));
    }
}
