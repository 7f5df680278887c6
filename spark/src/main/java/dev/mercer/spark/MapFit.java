package dev.mercer.spark;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.StationaryKernel;
import java.util.Arrays;
import org.apache.spark.sql.Dataset;

/** Turns params into the library's spec, and fits it on the driver from a {@link Survey}. */
final class MapFit {
    /** With {@link #ROWS_PER_LANDMARK}, more than the max(4,096, 6m) rows that the default landmark rule looks at. */
    private static final int MIN_SAMPLED = 8192;

    private static final int ROWS_PER_LANDMARK = 8;

    private MapFit() {}

    static FeatureMap fit(MapKind kind, KernelParams params, Dataset<?> dataset, VectorColumn x) {
        int r = params.getNumFeatures();
        int capacity = kind == MapKind.NYSTROM ? Math.max(MIN_SAMPLED, ROWS_PER_LANDMARK * r) : 0;
        // A summary takes five rows.
        long valueCount = kind == MapKind.NYSTROM
                ? Survey.countSampleValues(capacity, x.size())
                : Math.max(5L, (r + 1) / 2) * x.size();
        if (valueCount > Survey.MAX_VALUES) {
            throw Columns.createException(
                    x.name(),
                    "holds vectors of size " + x.size() + ", too wide for " + r
                            + " features, since sparse vectors are made dense; reduce their size first, or use fewer Fourier features");
        }
        FeatureSpec spec = spec(kind, params, kernel(params, x)).seed(params.getSeed());
        Survey.Part survey = new Survey(x, capacity, params.getSeed()).over(dataset);
        return spec.fit(survey.rows(), survey.summary());
    }

    private static FeatureSpec spec(MapKind kind, KernelParams params, StationaryKernel kernel) {
        return switch (kind) {
            case NYSTROM -> {
                Nystrom spec = Nystrom.of(kernel, params.getNumFeatures());
                yield params.getStandardization() ? spec.standardized() : spec;
            }
            case FOURIER -> {
                RandomFourier spec = RandomFourier.of(kernel, params.getNumFeatures());
                yield params.getStandardization() ? spec.standardized() : spec;
            }
        };
    }

    private static StationaryKernel kernel(KernelParams params, VectorColumn x) {
        double[] own = params.getLengthScales();
        if (own.length != 0 && own.length != x.size()) {
            throw Columns.createException(
                    x.name(),
                    "holds vectors of size " + x.size() + ", but lengthScales has " + own.length
                            + " values; give one for each input");
        }
        double common = params.getLengthScale();
        double[] scales = new double[x.size()];
        Arrays.setAll(scales, j -> own.length == 0 ? common : common * own[j]);
        return Choices.parse(KernelFamily.class, params.getKernel()).kernel(scales);
    }
}
