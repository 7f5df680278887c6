package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.RefinedMap;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectCommandTest {
    @Test
    void describesARefinedMap(@TempDir Path directory) throws IOException {
        RefinedMap map = RefinedMap.of(
                IdentityMap.of(2).provenance(),
                PiecewiseLinear.of(new double[][] {{}, {0, 1, 2}}, Matrix.identity(3)),
                Nystrom.of(Kernel.matern32(1), 2).fit(Matrix.identity(2)));
        Path file = directory.resolve("map.mercer");
        ModelFile.write(map, Schema.of("a", "b"), file);
        Run inspect = Run.of("inspect", file.toString());
        assertEquals(List.of("kernel", "matern32"), inspect.cells("kernel"));
        assertEquals(List.of("columns", "b"), inspect.cells("columns"));
        assertEquals(List.of("knots", "3"), inspect.cells("knots"));
        assertEquals(List.of("embeddingColumns", "2"), inspect.cells("embeddingColumns"));
        assertEquals(List.of("additiveFeatures", "1"), inspect.cells("additiveFeatures"));
    }
}
