package dev.mercer.evaluation;

import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.StationaryKernel;
import java.util.List;

/** The kernels whose length scales a {@link Tuner} can choose. */
public enum KernelFamily {
    /** {@link Kernel#gaussian(double[])}. */
    GAUSSIAN,
    /** {@link Kernel#matern12(double[])}. */
    MATERN12,
    /** {@link Kernel#matern32(double[])}. */
    MATERN32,
    /** {@link Kernel#matern52(double[])}. */
    MATERN52,
    /** {@link Kernel#laplacian(double[])}. */
    LAPLACIAN,
    /** {@link Kernel#cauchy(double[])}. */
    CAUCHY;

    /** The family's kernel with a length scale for each column. */
    public StationaryKernel kernel(double[] lengthScales) {
        Kernel unit = Kernel.assemble(KernelKind.valueOf(name()), new double[] {1}, List.of());
        return (StationaryKernel) unit.onRescaled(new double[lengthScales.length], lengthScales);
    }
}
