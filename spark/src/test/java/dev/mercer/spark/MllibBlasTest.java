package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.spark.ml.linalg.BLAS$;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class MllibBlasTest {
    private static final String MAPPING_PREFIX = "7f00-7f10 r-xp 00000000 08:01 42   ";
    private static final String OPENBLAS_PATH = "/opt/lib/libopenblasp-r0.3.so";
    private static final List<String> OPENBLAS_MAPPINGS = List.of(MAPPING_PREFIX, MAPPING_PREFIX + OPENBLAS_PATH);

    private static void assertRejected(String expected, Executable call) {
        String message = assertThrows(IllegalStateException.class, call).getMessage();
        assertTrue(message.contains(expected), message);
    }

    @Test
    void javaFallbackIsRejectedEvenIfOpenBlasIsMapped() {
        assertRejected("Java fallback", () -> MllibBlas.requireOpenBlas(JavaBLAS.getInstance(), OPENBLAS_MAPPINGS));
    }

    @Test
    void nativeBlasMustBeOpenBlas() {
        BLAS nativeBlas = (BLAS) Proxy.newProxyInstance(
                BLAS.class.getClassLoader(), new Class<?>[] {NativeBLAS.class}, (proxy, method, arguments) -> null);
        List<String> referenceMappings = List.of(MAPPING_PREFIX + "/opt/libopenblas/libblas.so.3");

        assertEquals(OPENBLAS_PATH, MllibBlas.requireOpenBlas(nativeBlas, OPENBLAS_MAPPINGS));
        assertRejected("not OpenBLAS", () -> MllibBlas.requireOpenBlas(nativeBlas, referenceMappings));
    }

    /** MLlib updates with a sparse vector in its own loop, and every other row of the examples is sparse. */
    @Test
    void fitThatBypassesTheBlasIsRejected() {
        Examples data = Examples.of(20);
        Dataset<Row> frame = data.frame(2);
        Dataset<Row> dense = new FourierFeatures()
                .setNumFeatures(4)
                .setOutputCol("z")
                .fit(frame)
                .transform(frame);
        LinearRegression regression = FitBenchmark.mllib(1, data.y());
        BLAS original = BLAS$.MODULE$.nativeBLAS();

        MllibBlas.requireUpdates(20, () -> regression.fit(dense));
        regression.setFeaturesCol("features");
        assertRejected("made 10 dspr calls", () -> MllibBlas.requireUpdates(20, () -> regression.fit(frame)));

        assertSame(original, BLAS$.MODULE$.nativeBLAS());
    }
}
