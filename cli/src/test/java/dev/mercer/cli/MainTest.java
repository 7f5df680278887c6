package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.linalg.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @TempDir
    Path directory;

    /** The last fifth lies 100 above the rest, so only a model that never saw it is off by exactly 100. */
    @Test
    void heldOutRowsReachNoMethod() throws IOException {
        StringBuilder text = new StringBuilder("x,y\n");
        for (int i = 0; i < 50; i++) {
            text.append(i).append(i < 40 ? ",7\n" : ",107\n");
        }
        Run run = Run.of("compare", write(text.toString()), "--target", "y", "--features", "16");
        assertEquals(0, run.status(), run.err());
        for (String method : List.of("linear", "Nyström", "Fourier", "exact")) {
            assertEquals(100, run.parseLoss(method), method);
        }
        assertTrue(run.out().contains("first 40 rows, scored on the last 10"), run.out());
        assertTrue(run.out().contains(Execution.activeVectorBits() > 0 ? "vector path" : "scalar path"), run.out());
        assertTrue(run.out().contains("No map was refined"), run.out());
        // An intercept, with 16 weights and 8 frequencies, or with 40 weights and 40 rows.
        assertEquals("200 B", run.cells("Fourier").get(5));
        assertEquals("648 B", run.cells("exact").get(5));
    }

    @Test
    void theDemoShowsBothMapsNearTheNoise() {
        Run run = Run.of("demo", "--features", "128", "--exact-rows", "0");
        assertTrue(run.parseLoss("linear") > 4 * Orders.NOISE, run.out());
        assertEquals(Orders.NOISE, run.parseLoss("Nyström"), 0.2 * Orders.NOISE);
        assertEquals(Orders.NOISE, run.parseLoss("refined"), 0.2 * Orders.NOISE);
        assertEquals(Orders.NOISE, run.parseLoss("Fourier"), 0.2 * Orders.NOISE);
        assertTrue(run.out().contains("--exact-rows 4000 runs it"), run.out());
    }

    /** The power plant data of Tüfekci and Kaya (2014). */
    @Test
    void bothMapsBeatTheLineOnThePowerPlant() {
        Path file = Path.of("..", "..", "shared", "data", "ccpp.csv");
        assumeTrue(Files.isRegularFile(file), "needs ../shared/data/ccpp.csv beside the checkout");
        Run run = Run.of("compare", file.toString(), "--target", "PE");
        assertEquals(4.66, run.parseLoss("linear"), 0.005);
        assertTrue(run.parseLoss("Nyström") < 4.1 && run.parseLoss("Fourier") < 4.1, run.out());
        assertTrue(run.parseLoss("refined") < run.parseLoss("Nyström"), run.out());
    }

    @Test
    void theExactMethodRunsOnlyWhereItFits() {
        assertEquals(Optional.empty(), Comparison.obstacleToExact(5000, 5000, 1L << 30));
        assertTrue(
                Comparison.obstacleToExact(5000, 5000, 1L << 28).orElseThrow().contains("-Xmx2g"));
        assertTrue(Comparison.obstacleToExact(40_000, 50_000, 1L << 40)
                .orElseThrow()
                .contains("32,768"));
    }

    @Test
    void aFailureIsOneLine() throws IOException {
        Run.of("compare").assertFails(2, "--target");
        Run.of("compere").assertFails(2, "mercer --help");
        Run.of("demo", "--features", "many").assertFails(2, "--features");
        Run.of("demo", "--features", "0").assertFails(1, "number of features is 0");
        Run.of("compare", directory.resolve("absent.csv").toString(), "--target", "y")
                .assertFails(1, "no such file");
        Run.of("compare", directory.toString(), "--target", "y").assertFails(1, "cannot be read");
        Run.of("compare", write("x,y\n"), "--target", "y").assertFails(1, "at least 10 rows");
        Run.of("compare", write("x,y\n1,2\n3,4\n\"a\nb\",5\n"), "--target", "y").assertFails(1, "'a b'");
    }

    @Test
    void helpNamesTheCommandsAndGivesExamples() {
        assertTrue(Run.of().out().contains("compare"));
        assertTrue(Run.of("compare", "--help").out().contains("mercer compare orders.csv --target cost"));
    }

    private String write(String text) throws IOException {
        return Files.writeString(directory.resolve("table.csv"), text).toString();
    }
}
