package dev.mercer.io;

import static dev.mercer.io.BadFileTest.refused;
import static dev.mercer.io.Examples.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.RefinedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RefinedMapFormatTest {
    private final RefinedMap map = Examples.createRefinedMap(Kernel.matern32(1.5), 4);

    @Test
    void onlyFilesWithARefinedMapHaveVersion2() throws IOException {
        for (Map.Entry<String, Fitted> example : Examples.all().entrySet()) {
            int expected = example.getKey().startsWith("refined") ? 2 : 1;
            assertEquals(expected, new Editor(bytes(example.getValue())).archive.getVersion(), example.getKey());
        }
        Fitted unusedBlock = ConcatenatedMap.of(List.of(IdentityMap.of(3), map), new double[] {1, 0}, 0);
        assertEquals(2, new Editor(bytes(unusedBlock)).archive.getVersion());
        refused(
                "a RefinedMap requires version 2",
                new Editor(bytes(map)).set("version", "1").bytes());
    }

    @Test
    void invalidPartsAreRejected() throws IOException {
        assertRejected("counts must have values of 0 or more whose sum is 7", "counts", 5, -1, 3);
        assertRejected("counts must have values of 0 or more whose sum is 7", "counts", Integer.MAX_VALUE);
        assertRejected("knots[1] has 1 value", "counts", 4, 1, 2);
        assertRejected("knots[0][1] is -0.3, after -0.3", "knots", -0.3);
        assertRejected("knots[0][0] is NaN", "knots", Double.NaN);
        assertRejected("of values", "values", Double.POSITIVE_INFINITY);
        assertRejected("it must be at most 1.0E100", "values", 1e101);
        assertRejected("it must be Scaling.none", "means", 1);
        refused(
                "values has 6 rows",
                new Editor(bytes(map)).set("values", Matrix.zeros(6, 3)).bytes());
        refused(
                "outputs of transform",
                new Editor(bytes(map)).set("values", Matrix.zeros(7, 1)).bytes());
        refused(
                "not a NystromMap",
                new Editor(bytes(map)).set("nystrom.type", "RefinedMap").bytes());
    }

    @Test
    void probeRowsDetectAChangeInEachPart() throws IOException {
        byte[] file = bytes(Ridge.of(map, 1e-3).fit(Examples.X, Examples.Y));
        for (String part : List.of("map.values", "map.nystrom.landmarks", "map.nystrom.whitening")) {
            Editor editor = new Editor(file);
            editor.values(part)[0] += 1e-6;
            refused("changed after it was written", editor.bytes());
        }
    }

    @Test
    void mapsWithExtremeKnotsOrNoneRoundTrip() throws IOException {
        double max = Double.MAX_VALUE;
        double[][] extreme = {{-max, max}, {0, Double.MIN_VALUE}, {1, Math.nextDown(max), max}};
        for (PiecewiseLinear transform : List.of(
                PiecewiseLinear.of(extreme, Examples.normal(7, 2, 1)),
                PiecewiseLinear.of(new double[3][0], Matrix.zeros(0, 3)))) {
            RefinedMap saved = RefinedMap.of(map.provenance(), transform, map.nystrom());
            RidgeModel loaded =
                    (RidgeModel) Examples.read(bytes(Ridge.of(saved, 0.1).fit(Examples.X, Examples.Y)));
            assertEquals(saved, loaded.map());
        }
    }

    private void assertRejected(String message, String array, double... leadingValues) throws IOException {
        Editor editor = new Editor(bytes(map));
        System.arraycopy(leadingValues, 0, editor.values(array), 0, leadingValues.length);
        refused(message, editor.bytes());
    }
}
