package dev.mercer.spark;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.ml.linalg.BLAS$;

/** The benchmark's assertions on MLlib's BLAS, which falls back to Java if the native library does not load. */
final class MllibBlas {
    private MllibBlas() {}

    /** Returns the path of the OpenBLAS library that MLlib has loaded, or throws. Linux only. */
    static String requireOpenBlas() throws IOException {
        BLAS blas = BLAS$.MODULE$.nativeBLAS();
        return requireOpenBlas(blas, Files.readAllLines(Path.of("/proc/self/maps")));
    }

    /** The unoptimized reference BLAS is native too, so {@code memoryMappings} must include an OpenBLAS file. */
    static String requireOpenBlas(BLAS blas, List<String> memoryMappings) {
        if (!(blas instanceof NativeBLAS)) {
            throw new IllegalStateException("MLlib uses the Java fallback "
                    + blas.getClass().getName() + "; NATIVE_BLAS must be the path of a loadable OpenBLAS library");
        }
        return memoryMappings.stream()
                .filter(line -> line.matches(".*/libopenblas[^/]*"))
                .map(line -> line.substring(line.indexOf('/')))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "MLlib's native BLAS is not OpenBLAS; NATIVE_BLAS must be the path of an OpenBLAS library"));
    }

    /**
     * Runs {@code fit} in local mode, and throws unless at least {@code rowCount} rank-one updates (dspr) reach the
     * instance that {@link #requireOpenBlas()} checks. The counting proxy is removed afterwards, so it is never timed.
     */
    static void requireUpdates(long rowCount, Runnable fit) {
        BLAS blas = BLAS$.MODULE$.nativeBLAS();
        LongAdder updateCount = new LongAdder();
        setInstance((BLAS) Proxy.newProxyInstance(
                BLAS.class.getClassLoader(), new Class<?>[] {BLAS.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("dspr")) {
                        updateCount.increment();
                    }
                    return method.invoke(blas, arguments);
                }));
        try {
            fit.run();
        } finally {
            setInstance(blas);
        }
        if (updateCount.sum() < rowCount) {
            throw new IllegalStateException("MLlib made " + updateCount.sum()
                    + " dspr calls to its native BLAS; expected at least rowCount = " + rowCount);
        }
    }

    private static void setInstance(BLAS blas) {
        try {
            Field field = BLAS$.class.getDeclaredField("_nativeBLAS");
            field.setAccessible(true);
            field.set(BLAS$.MODULE$, blas);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot set the field _nativeBLAS of " + BLAS$.class.getName(), e);
        }
    }
}
