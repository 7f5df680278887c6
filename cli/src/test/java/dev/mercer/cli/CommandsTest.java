package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.mercer.cli.output.Unchecked;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.model.RidgeModel;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code fit}, {@code predict}, {@code transform} and {@code inspect}. */
class CommandsTest {
    @TempDir
    Path directory;

    /** cost = 1 + 2·size + 10 if the venue is dark, or 20 if it is lit; sizes from 0 to 5. */
    @BeforeEach
    void saveALine() throws IOException {
        InputRange range = InputRange.of(new double[] {0, 0, 0}, new double[] {5, 1, 1});
        ModelFile.write(
                RidgeModel.of(IdentityMap.of(3), new double[] {2, 10, 20}, 1, range),
                Schema.of("size", "venue")
                        .withCategories("venue", List.of("dark", "lit"))
                        .withTarget("cost"),
                directory.resolve("line"));
    }

    @Test
    void columnsAreMatchedByNameAndKeptCellsStayText() throws IOException {
        write(" VENUE ;=id;Size\nlit;=1+1;0,5\ndark;-3;7\nlit;a,b;1\n");
        Run run = run("predict @line @table --keep =id");
        assertEquals("'=id,prediction\n'=1+1,22.0\n-3,25.0\n\"a,b\",23.0\n", run.out());
        assertEquals(
                "mercer: 1 of 3 rows lay outside the training range (size: 1)",
                run.err().strip());
        assertEquals(
                "z1,z2,z3\n0.5,0.0,1.0\n7.0,1.0,0.0\n1.0,0.0,1.0\n",
                run("transform @line @table").out());
    }

    @Test
    void rowsAreDroppedOnlyWhenAsked() throws IOException {
        write("size,venue\n1,lit\n2,grey\n,lit\n");
        run("predict @line @table").assertFails(1, "line 3, column 2 (venue): 'grey' is not among");
        run("predict @line @table --drop-unseen").assertFails(1, "line 4, column 1 (size): the value is missing");
        assertEquals(
                "prediction\n23.0\n",
                run("predict @line @table --drop-unseen --drop-missing").out());
        write("a,b\nlit,1\n");
        run("predict @line @table").assertFails(1, "the model needs size, venue");
        assertEquals(
                "prediction\n23.0\n", run("predict @line @table --columns b,a").out());
    }

    @Test
    void batchesKeepTheOrderOfTheRows() throws IOException {
        write(table("size,venue", 9000, i -> i + ",dark"));
        assertEquals(
                table("size,prediction", 9000, i -> i + "," + (11 + 2 * i) + ".0"),
                run("predict @line @table --keep size").out());
    }

    @Test
    void aFailedRunLeavesEveryFileWhole() throws IOException {
        write(table("size,venue", 5000, i -> "1,lit") + "x,lit\n");
        Files.writeString(directory.resolve("old"), "earlier");
        run("predict @line @table --out @old").assertFails(1, "line 5002");
        run("fit @table --target size --out @old").assertFails(1, "line 5002");
        run("predict @line @table --out @table").assertFails(1, "it is the input");
        run("predict @line @table --out @line").assertFails(1, "it is the input");
        run("fit @table --target size --out @./table").assertFails(1, "it is the input");
        run("inspect @old").assertFails(1, "cannot load");
        assertEquals("earlier", Files.readString(directory.resolve("old")));
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(3, files.count());
        }
        write("size,venue\n1,lit\n");
        assertEquals("", run("predict @line @table --out @old").out());
        assertEquals("prediction\n23.0\n", Files.readString(directory.resolve("old")));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aClosedPipeIsQuietButAFullDiskFails() throws IOException {
        write("size,venue\n1,lit\n");
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream closed = Channels.newOutputStream(pipe.sink());
                OutputStream full = new FileOutputStream("/dev/full")) {
            assertEquals(new Run(0, "", ""), runInto(closed, "predict @line @table"));
            runInto(full, "predict @line @table").assertFails(1, "cannot write standard output");
            runInto(full, "--help").assertFails(1, "cannot write standard output");
        }
    }

    @Test
    void inspectShowsTheInputs() throws IOException {
        assertEquals(
                List.of(
                        Map.of("name", "size", "lowest", 0.0, "highest", 5.0),
                        Map.of("name", "venue", "categories", List.of("dark", "lit"))),
                JSON.std.mapFrom(run("inspect @line --json").out()).get("inputs"));
        assertEquals(List.of("size", "0", "5"), run("inspect @line").cells("size"));
    }

    @Test
    void aFittedModelPredictsARawRecordAndLeaksAreNamed() throws IOException {
        write(table(
                "instant,a,kind,b,y",
                80,
                i -> i + "," + i % 5 + "," + (i % 2 == 0 ? "p" : "q") + "," + i % 3 + "," + (i % 5 + i % 3)));
        Run fit = run("fit @table --target y --features 64 --out @model");
        assertTrue(fit.err().contains("--ignore a,b") && fit.err().contains("--ignore instant"), fit.err());
        run("fit @table --target y --ignore instant --features 64 --out @model");
        ModelFile.Contents<RidgeModel> saved = ModelFile.readWithSchema(directory.resolve("model"), RidgeModel.class);
        double[] row = saved.schema().orElseThrow().encode(Map.of("a", 3, "b", 2, "kind", "q"));
        // The row is among the training rows, which have no noise; targets are 1 apart.
        assertEquals(5, saved.fitted().predict(row), 0.1);
    }

    @Test
    void classesKeepTheirLabelsAndAFileWithoutNamesMayLackItsTarget() throws IOException {
        for (String[] labels : List.of(new String[] {"up", "down", ""}, new String[] {"10", "-2", " --classify"})) {
            write(table("", 60, i -> labels[i % 2] + "," + (i % 2 * 100 + i % 7)));
            assertEquals(
                    "",
                    run("fit @table --target 1 --features 16 --out @model" + labels[2])
                            .err());
            write("103\n3\n");
            assertEquals(
                    "prediction\n" + labels[1] + "\n" + labels[0] + "\n",
                    run("predict @model @table").out());
        }
    }

    /** 10 rows at each of the times 0 to 2 and 30 at time 3. The weights make the target's mean (1·0 + 3·4)/4. */
    @Test
    void noTimeLiesOnBothSidesOfTheSplitAndWeightsCount() throws IOException {
        write(table("t,x,w,y", 60, i -> Math.min(3, (59 - i) / 10) + ",1," + (i % 2 == 0 ? "1,0" : "3,4")));
        Run fit = run("fit @table --target y --time t --weights w --features 4 --out @model --json");
        assertEquals(30, JSON.std.mapFrom(fit.out()).get("validationRows"), fit.err());
        assertEquals(
                3, ModelFile.read(directory.resolve("model"), RidgeModel.class).predict(new double[] {1}), 1e-9);
    }

    private static String table(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }

    private void write(String text) throws IOException {
        Files.writeString(directory.resolve("table"), text);
    }

    private Run run(String line) {
        return Run.inDirectory(directory, line);
    }

    private Run runInto(OutputStream out, String line) {
        StringWriter err = new StringWriter();
        PrintWriter writer = new PrintWriter(new Unchecked(out, "standard output"), true, StandardCharsets.UTF_8);
        int status = Main.run(writer, new PrintWriter(err), Run.parseArguments(directory, line));
        return new Run(status, "", err.toString());
    }
}
