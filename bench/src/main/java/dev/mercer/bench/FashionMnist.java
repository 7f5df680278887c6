package dev.mercer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * Fits and predicts Fashion-MNIST (Xiao, Rasul and Vollgraf 2017), beside scikit-learn's {@code SVC(C=10)}. Run it as
 * {@code JAVA_OPTS=-Xmx4g bench/run FashionMnist DIRECTORY [LANDMARKS]}, where the directory has the four gzip files.
 */
public final class FashionMnist {
    private static final int IMAGE_HEADER_BYTES = 16;
    private static final int LABEL_HEADER_BYTES = 8;
    private static final int PIXEL_COUNT = 784;

    /** Chosen on the last 10,000 training rows. */
    private static final Kernel KERNEL = Kernel.matern32(10);

    private static final double PENALTY = 0.01;

    private FashionMnist() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[0]);
        int landmarkCount = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5000;
        Matrix x = readImages(directory, "train");
        int[] labels = readLabels(directory, "train");
        Matrix testX = readImages(directory, "t10k");
        int[] testLabels = readLabels(directory, "t10k");
        Report.machine();
        Report.header("Model", "Fit and prediction", "Test error");

        long start = System.nanoTime();
        Nystrom spec = Nystrom.of(KERNEL, landmarkCount);
        int[] predicted = Ridge.of(spec, PENALTY).fitClassifier(x, labels).predict(testX);
        double seconds = (System.nanoTime() - start) / 1e9;
        long errorCount = IntStream.range(0, predicted.length)
                .filter(i -> predicted[i] != testLabels[i])
                .count();
        printRow(landmarkCount + " landmarks", seconds, (double) errorCount / predicted.length);

        Process peer = Python.command(
                        Runtime.getRuntime().availableProcessors(), "fashion_svc.py", directory.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String[] words =
                new String(peer.getInputStream().readAllBytes(), UTF_8).strip().split(" ", -1);
        if (peer.waitFor() != 0) {
            throw new IllegalStateException("fashion_svc.py exited with status " + peer.exitValue());
        }
        printRow("SVC(C=10)", Double.parseDouble(words[0]), Double.parseDouble(words[1]));
    }

    private static void printRow(String model, double seconds, double errorRate) {
        Report.row(model, Report.time(seconds), Report.number(100 * errorRate, 4) + "%");
    }

    private static Matrix readImages(Path directory, String prefix) throws IOException {
        double[] pixels = readBytes(directory.resolve(prefix + "-images-idx3-ubyte.gz"), IMAGE_HEADER_BYTES)
                .mapToDouble(value -> value / 255.0)
                .toArray();
        return Matrix.wrap(pixels, pixels.length / PIXEL_COUNT, PIXEL_COUNT);
    }

    private static int[] readLabels(Path directory, String prefix) throws IOException {
        return readBytes(directory.resolve(prefix + "-labels-idx1-ubyte.gz"), LABEL_HEADER_BYTES)
                .toArray();
    }

    private static IntStream readBytes(Path file, int headerBytes) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            byte[] bytes = in.readAllBytes();
            return IntStream.range(headerBytes, bytes.length).map(i -> Byte.toUnsignedInt(bytes[i]));
        }
    }
}
