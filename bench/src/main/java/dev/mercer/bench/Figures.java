package dev.mercer.bench;

import dev.mercer.bench.figures.MapFigures;
import dev.mercer.bench.figures.Plot;
import dev.mercer.bench.figures.RefinementFigure;
import dev.mercer.bench.figures.Spirals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Draws every figure of docs/mathematics.md. From the project's root: {@code bench/run Figures [DIRECTORY]}. */
public final class Figures {
    private Figures() {}

    /** Writes to the directory given, or to docs/figures. */
    public static void main(String[] args) throws IOException {
        System.setProperty("java.awt.headless", "true");
        Path directory = Path.of(args.length > 0 ? args[0] : "docs/figures");
        if (!Files.isDirectory(directory)) {
            throw new IllegalArgumentException(
                    "there is no directory " + directory + "; run from the project's root, or name one");
        }
        Plot.write(directory.resolve("two-points.png"), MapFigures.twoPoints());
        Plot.write(directory.resolve("projection.png"), MapFigures.projection());
        Plot.write(directory.resolve("bochner.png"), MapFigures.bochner());
        Plot.write(directory.resolve("variance.png"), MapFigures.variance());
        Plot.write(directory.resolve("spirals.png"), Spirals.plots());
        Plot.write(directory.resolve("refinement.png"), RefinementFigure.createPlots());
    }
}
