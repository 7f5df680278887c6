package dev.mercer.io;

import static dev.mercer.io.BadFileTest.refused;
import static dev.mercer.io.Examples.bytes;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.Fork;
import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Fitted;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbeRowCheckTest {
    @Test
    void aChangeInTheNinthDigitOfAnOutputIsRefused() throws IOException {
        for (Fitted fitted : Examples.all().values()) {
            Editor editor = new Editor(bytes(fitted));
            editor.values("probe.outputs")[1] += 1e-9;
            refused("rounding explains only", editor.bytes());
        }
    }

    @Test
    void aChangedPartIsRefused() throws IOException {
        Map<String, Fitted> all = Examples.all();
        for (String part : List.of("weights", "map.kernel.parameters", "map.deviations", "map.whitening")) {
            Editor editor = new Editor(bytes(all.get("ridge")));
            editor.values(part)[0] += 1e-6;
            refused("changed after it was written", editor.bytes());
        }
    }

    @Test
    void aFileCannotChooseItsProbesOrTheirTolerance() throws IOException {
        byte[] file = bytes(Examples.all().get("fourier"));
        Editor far = new Editor(file);
        Arrays.fill(far.values("probe.rows"), 1e30);
        refused("probe rows are not those of the model", far.bytes());
        refused(
                "probe.outputs has 1 rows",
                new Editor(file).set("probe.outputs", Matrix.zeros(1, 5)).bytes());
        for (double output : new double[] {0, Double.NaN, Double.POSITIVE_INFINITY}) {
            Editor lenient = new Editor(file).set("probe.tolerance", "1e9");
            lenient.values("probe.outputs")[0] = output;
            refused("rounding explains only", lenient.bytes());
        }
    }

    @Test
    void theHardestModelsLoadWithoutVectorsOrFma(@TempDir Path directory) throws IOException, InterruptedException {
        List<Fitted> models = hardest(60);
        for (int i = 0; i < models.size(); i++) {
            ModelFile.write(models.get(i), directory.resolve(i + ".npz"));
        }
        String output = Fork.run(
                ProbeRowCheckTest.class,
                directory,
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:-UseFMA",
                "-Dmercer.simd=off");
        assertTrue(output.contains("loaded " + models.size() + " with vectors of 0 bits"), output);
    }

    public static void main(String[] directory) throws IOException {
        int loaded = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(directory[0]), "*.npz")) {
            for (Path file : files) {
                ModelFile.read(file, Fitted.class, Examples.FUNCTION);
                loaded++;
            }
        }
        System.out.println("loaded " + loaded + " with vectors of " + Execution.vectorBits() + " bits");
    }

    /** Nearly singular W, tiny penalties, noisy targets, heavy-tailed frequencies and an ill-conditioned Λ. */
    static List<Fitted> hardest(int r) {
        Matrix x = Examples.normal(3 * r, 3, 11);
        double[] y = Examples.normal(3 * r, 1, 12).array();
        double close = 1 - 1e-9;
        Matrix lambda = Matrix.of(new double[][] {{1e9, close * 1e9, 0}, {close * 1e9, 1e9, 0}, {0, 0, 4}});
        List<FeatureMap> maps = new ArrayList<>();
        for (FeatureSpec spec : List.of(
                Nystrom.of(Kernel.gaussian(12), r),
                Nystrom.of(Kernel.gaussian(0.5), r),
                Nystrom.of(Kernel.matern32(0.5), r),
                Nystrom.of(Kernel.matern52(50), r).normalization(Normalization.pseudoinverse()),
                Nystrom.of(Kernel.laplacian(1e6).times(Kernel.cauchy(30)).withAmplitude(1e8), r),
                Nystrom.of(Kernel.gaussian(lambda), r),
                Nystrom.of(Kernel.polynomial(9, 0.1, 1), r).standardized(),
                Nystrom.of(Kernel.polynomial(4, 0.01, 1).normalized(), r),
                RandomFourier.of(Kernel.gaussian(20), r).frequencies(Frequencies.leverage(1e-6)),
                RandomFourier.of(Kernel.laplacian(1e-6), 20 * r).frequencies(Frequencies.independent()),
                RandomFourier.of(Kernel.matern12(1e-4), r).phase().frequencies(Frequencies.fastfood()),
                RandomFourier.of(Kernel.gaussian(lambda), r).frequencies(Frequencies.structuredOrthogonal()))) {
            maps.add(spec.fit(x));
        }
        maps.add(RowNormalizedMap.of(ConcatenatedMap.of(maps.get(0), maps.get(10))));
        maps.add(KernelPca.of(maps.get(0), 20).fit(x));
        maps.add(Examples.createRefinedMap(Kernel.gaussian(12), r));
        maps.add(Examples.createRefinedMap(Kernel.matern12(new double[] {0.1, 3}), r));
        maps.add(Examples.createRefinedMap(
                Kernel.gaussian(Matrix.identity(1)).onColumns(1).plus(Kernel.cauchy(2)), r));
        List<Fitted> models = new ArrayList<>(maps);
        for (FeatureMap map : maps) {
            if (map.outputs() <= 2 * r) {
                models.add(Ridge.of(map, 1e-12).fit(x, y));
            }
        }
        models.add(KernelRidge.of(Kernel.gaussian(5), 1e-10).fit(x, y));
        models.addAll(Examples.all().values());
        return models;
    }
}
