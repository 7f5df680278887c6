package dev.mercer.features;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchPool;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import dev.mercer.pipeline.WarmUp;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;

/**
 * Adds single rows to a {@link StageExecutor}, for every map and model: validation, scratch memory and warm-up. Thread-safe,
 * lock-free and allocation-free once warm. A null {@code scratch} argument means that it is borrowed from the pool.
 *
 * <p>When C2 is first asked to compile a method of a class, the calling thread allocates that class's unused string
 * constants. For a public single-row method that can happen after a warm-up, so the classes that have one keep their
 * messages here or in a nested class.
 */
final class RowExecutor extends StageExecutor {
    /** The blocks that a float32 stage holds while it runs the double stage on a distant row. */
    private static final int SPARE_BLOCKS = 2;

    private final InputRange range;
    private final int outputs;
    private final ScratchPool pool = new ScratchPool();
    private final DoubleSupplier floatTolerance;

    /** Created on first use. Threads may race to create it, since all get an equivalent one. */
    private volatile StageExecutor floatExecutor;

    /** Whether the tolerance is below the spacing of floats. It is published by {@link #floatExecutor}. */
    private boolean underflows;

    /**
     * The stage must accept the rows within {@code range}, which serve as inputs for the warm-up.
     *
     * @param floatTolerance gives the error that float32 arithmetic may add to an output
     */
    RowExecutor(int inputs, Stage stage, InputRange range, DoubleSupplier floatTolerance) {
        super(inputs, stage);
        Checks.requireSize("the range", range.columns(), inputs, "columns");
        this.range = range;
        this.outputs = stage.outputs();
        this.floatTolerance = floatTolerance;
    }

    InputRange getRange() {
        return range;
    }

    /** Returns the executor for float32 input. It has the double stage if no float32 one is accurate enough. */
    StageExecutor getFloatExecutor() {
        StageExecutor executor = floatExecutor;
        if (executor == null) {
            double tolerance = floatTolerance.getAsDouble();
            underflows = tolerance > 0 && tolerance < Float.MIN_VALUE;
            executor = stage().toFloat(tolerance)
                    .map(converted -> new StageExecutor(inputs(), converted))
                    .orElse(this);
            floatExecutor = executor;
        }
        return executor;
    }

    /** As {@link #getFloatExecutor}, for outputs that are rounded to floats. */
    StageExecutor getFloatOutputExecutor() {
        StageExecutor executor = getFloatExecutor();
        if (underflows) {
            throw new IllegalArgumentException("the kernel's amplitude is so small that its features underflow a float;"
                    + " increase it, or pass doubles");
        }
        return executor;
    }

    boolean usesFloat32() {
        return !equals(getFloatExecutor());
    }

    /** Overwrites {@code out} with the outputs for one row. */
    void computeOutputs(double[] row, double[] out, ScratchStack scratch) {
        checkOutput(row.length, out.length, row == out);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            System.arraycopy(applyStage(row, 0, acquired), 0, out, 0, out.length);
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    void computeOutputs(float[] row, double[] out, ScratchStack scratch) {
        checkOutput(row.length, out.length, false);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            System.arraycopy(applyStage(row, 0, acquired), 0, out, 0, out.length);
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    void computeOutputs(float[] row, float[] out, ScratchStack scratch) {
        checkOutput(row.length, out.length, row == out);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            MatrixView in = pushRow(row, 0, acquired);
            FloatMatrixView outputs = acquired.floats.push(1, out.length);
            getFloatOutputExecutor().stage().applyToFloats(in, outputs, acquired);
            System.arraycopy(outputs.array(), 0, out, 0, out.length);
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    /** Returns the index of the first maximum among the outputs for one row. */
    int computeArgmax(double[] row, ScratchStack scratch) {
        checkWidth(row.length);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            return DoubleArrays.argmax(applyStage(row, 0, acquired), 0, outputs);
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    int computeArgmax(float[] row, ScratchStack scratch) {
        checkWidth(row.length);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            return DoubleArrays.argmax(applyStage(row, 0, acquired), 0, outputs);
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    /** Returns the first output for one row. */
    double computeScalar(double[] row, ScratchStack scratch) {
        checkWidth(row.length);
        return computeScalar(row, 0, scratch);
    }

    double computeScalar(float[] row, ScratchStack scratch) {
        checkWidth(row.length);
        return computeScalar(row, 0, scratch);
    }

    /** Returns the first output for the row that starts at {@code offset}. */
    double computeScalar(double[] buffer, int offset, ScratchStack scratch) {
        checkOffset(offset, buffer.length);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            return applyStage(buffer, offset, acquired)[0];
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    double computeScalar(float[] buffer, int offset, ScratchStack scratch) {
        checkOffset(offset, buffer.length);
        ScratchStack acquired = acquireScratch(scratch);
        try {
            return applyStage(buffer, offset, acquired)[0];
        } finally {
            releaseScratch(acquired, scratch);
        }
    }

    /** Returns the gradient of the only output at one row. It allocates. */
    double[] computeGradient(double[] row) {
        checkWidth(row.length);
        double[] gradient = new double[row.length];
        stage().addGradient(Checks.finite("row", row), new double[] {1}, gradient);
        int column = Checks.firstNonFinite(gradient, 0, row.length);
        if (column >= 0) {
            throw new IllegalArgumentException(
                    "the slope along column " + column + " overflows a double; change its units");
        }
        return gradient;
    }

    /** Returns a workspace that has already grown to the size that a single row needs, in either precision. */
    Workspace createWorkspace() {
        ScratchStack scratch = new ScratchStack();
        double[] row = range.typicalRow();
        applyStage(row, 0, scratch);
        applyStage(getFloatExecutor().stage(), pushRow(row, 0, scratch), scratch);
        scratch.reserve(SPARE_BLOCKS, outputs);
        scratch.floats.reserve(1, outputs);
        return new Workspace(scratch);
    }

    /**
     * Fills the pool, so that no thread's first row allocates, and runs the single-row methods until they are compiled.
     *
     * @param entryMethods calls each public method that passes a {@code double[]} to this class. It runs once, to link them.
     * @param floatEntryMethods does the same for {@code float[]}, but runs throughout
     */
    void warmUp(BiConsumer<double[], Workspace> entryMethods, BiConsumer<float[], Workspace> floatEntryMethods) {
        for (int i = 0; i < ScratchPool.SLOTS; i++) {
            pool.release(createWorkspace().scratch);
        }
        Workspace workspace = createWorkspace();
        double[] out = new double[outputs];
        float[] floatRow = new float[inputs()];
        boolean[] acceptsFloats = {true};
        WarmUp.run(range::randomRow, row -> {
            computeScalar(row, null);
            computeOutputs(row, out, workspace.scratch);
            computeArgmax(row, workspace.scratch);
            range.contains(row);
            acceptsFloats[0] = acceptsFloats[0] && tryFloatRow(row, floatRow, workspace, floatEntryMethods);
        });
        entryMethods.accept(range.typicalRow(), workspace);
    }

    /** Returns false if the rounded row is rejected. That must not fail the warm-up of a caller who passes doubles. */
    private static boolean tryFloatRow(
            double[] row, float[] rounded, Workspace workspace, BiConsumer<float[], Workspace> methods) {
        OPS.narrow(row.length, row, 0, rounded, 0);
        try {
            methods.accept(rounded, workspace);
            return true;
        } catch (RuntimeException outsideDomain) {
            return false;
        }
    }

    /** Returns an array of the scratch stack that starts with the row's outputs. */
    private double[] applyStage(double[] buffer, int offset, ScratchStack scratch) {
        return applyStage(stage(), pushRow(buffer, offset, scratch), scratch);
    }

    private double[] applyStage(float[] buffer, int offset, ScratchStack scratch) {
        return applyStage(getFloatExecutor().stage(), pushRow(buffer, offset, scratch), scratch);
    }

    private double[] applyStage(Stage selected, MatrixView in, ScratchStack scratch) {
        MatrixView out = scratch.push(1, outputs);
        selected.apply(in, out, scratch);
        return out.array();
    }

    private MatrixView pushRow(double[] buffer, int offset, ScratchStack scratch) {
        scratch.clear();
        MatrixView in = scratch.push(1, inputs());
        System.arraycopy(buffer, offset, in.array(), 0, inputs());
        return requireFinite(in);
    }

    private MatrixView pushRow(float[] buffer, int offset, ScratchStack scratch) {
        scratch.clear();
        MatrixView in = scratch.push(1, inputs());
        OPS.widen(inputs(), buffer, offset, in.array(), 0);
        return requireFinite(in);
    }

    private static MatrixView requireFinite(MatrixView row) {
        int column = Checks.firstNonFinite(row.array(), 0, row.columns());
        if (column >= 0) {
            throw Checks.notFinite("column " + column + " of the row", row.get(0, column));
        }
        return row;
    }

    private void checkWidth(int length) {
        Checks.requireSize("the row", length, inputs(), "columns");
    }

    private void checkOutput(int rowLength, int outLength, boolean overlaps) {
        checkWidth(rowLength);
        Checks.requireSize("out", outLength, outputs, "values");
        if (overlaps) {
            throw MatrixChecks.overlap();
        }
    }

    private void checkOffset(int offset, int bufferLength) {
        if (offset < 0 || offset > bufferLength - inputs()) {
            throw new IllegalArgumentException("a row of " + inputs() + " values at offset " + offset
                    + " does not fit in a buffer of " + bufferLength);
        }
    }

    private ScratchStack acquireScratch(ScratchStack callerScratch) {
        return callerScratch != null ? callerScratch : pool.borrow();
    }

    private void releaseScratch(ScratchStack acquired, ScratchStack callerScratch) {
        if (callerScratch == null) {
            pool.release(acquired);
        }
    }
}
