package dev.mercer.evaluation.tuning;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the columns that do not vary in training, which a tuned model must not read. */
public final class ConstantColumns {
    /** k = 1 exactly, for rows within 2¹⁷⁰ of each other. A kernel must read at least one column. */
    public static final StationaryKernel CONSTANT_KERNEL =
            Kernel.gaussian(0x1p200).onColumns(0);

    /** z(x) = 1, on which ridge regression fits only the mean. */
    public static final FeatureSpec CONSTANT_FEATURE =
            Nystrom.of(CONSTANT_KERNEL, 1).standardized();

    private ConstantColumns() {}

    /** The scaling assigns a constant column the deviation 1; that of any other column is at most half its range. */
    static List<Integer> find(ColumnSummary summary) {
        double[] deviations = summary.scaling().deviations();
        double[] lowest = summary.range().lowest();
        double[] highest = summary.range().highest();
        return IntStream.range(0, deviations.length)
                .filter(j -> deviations[j] > highest[j] - lowest[j])
                .boxed()
                .toList();
    }

    /** The other columns, ascending. */
    public static int[] findVarying(int columnCount, List<Integer> constantColumns) {
        Set<Integer> excluded = Set.copyOf(constantColumns);
        return IntStream.range(0, columnCount)
                .filter(j -> !excluded.contains(j))
                .toArray();
    }
}
