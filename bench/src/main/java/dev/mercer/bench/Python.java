package dev.mercer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A script from {@code bench/peers}, running in the peers' Python and spoken to in lines. */
public final class Python implements AutoCloseable {
    private final Process process;
    private final PrintStream input;
    private final BufferedReader output;

    /** Starts the script, with its numerical libraries held to the given number of threads. */
    public Python(int threads, String script, String... arguments) {
        try {
            process = command(threads, script, arguments)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        input = new PrintStream(process.getOutputStream(), true, UTF_8);
        output = process.inputReader(UTF_8);
    }

    /** The command that runs a script. */
    public static ProcessBuilder command(int threads, String script, String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                System.getenv("PEER_PYTHON"),
                Path.of(System.getProperty("peers"), script).toString()));
        words.addAll(List.of(arguments));
        ProcessBuilder command = new ProcessBuilder(words);
        command.environment().put("OMP_NUM_THREADS", Integer.toString(threads));
        command.environment().put("OPENBLAS_NUM_THREADS", Integer.toString(threads));
        command.environment().put("PYTHONDONTWRITEBYTECODE", "1");
        // glibc would return each large array to the kernel, and pay page faults for the next.
        command.environment().put("MALLOC_MMAP_MAX_", "0");
        command.environment().put("MALLOC_TRIM_THRESHOLD_", Long.toString(1L << 34));
        if (Execution.vectorBits() == 256) {
            // A JVM held to AVX2 meets the AVX2 kernels of OpenBLAS, PyTorch and NumPy.
            command.environment().put("OPENBLAS_CORETYPE", "Haswell");
            command.environment().put("OPENBLAS_L2_SIZE", "512");
            command.environment().put("ATEN_CPU_CAPABILITY", "avx2");
            command.environment().put("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR");
        }
        return command;
    }

    /** Writes one line to the script. */
    public void send(String line) {
        input.println(line);
    }

    /** Writes the rows as CSV, and ends the script's input. */
    public void sendAll(Matrix rows) {
        for (double[] row : rows.toArray()) {
            send(Arrays.stream(row).mapToObj(Double::toString).collect(Collectors.joining(",")));
        }
        input.close();
    }

    /** The script's next line of output. */
    public String receive() {
        try {
            String line = output.readLine();
            if (line == null) {
                throw new IllegalStateException("the Python peer stopped; its error is above");
            }
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        input.close();
        process.destroy();
    }
}
