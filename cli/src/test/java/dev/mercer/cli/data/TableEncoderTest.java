package dev.mercer.cli.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Validation;
import dev.mercer.io.InputField;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableEncoderTest {
    private static final int CATEGORY_COUNT = 200;
    private static final int ROW_COUNT = 4000;
    private static final TableEncoder.Tolerance STRICT = new TableEncoder.Tolerance(false, false);

    private final double[] effects = drawNormal(CATEGORY_COUNT, 1);
    private final double[] targets = drawNormal(ROW_COUNT, 2);
    private final ColumnValues zip = new ColumnValues(
            "zip",
            IntStream.range(0, ROW_COUNT).mapToDouble(i -> i % CATEGORY_COUNT).toArray(),
            IntStream.range(0, CATEGORY_COUNT).mapToObj(code -> "z" + code).toList());

    @Test
    void targetMeansKeepTheSignalInOneColumn() {
        Arrays.setAll(targets, i -> targets[i] + effects[i % CATEGORY_COUNT]);
        Examples data = encodeAll(Optional.empty());
        assertEquals(1, data.schema().field("zip").width());
        double meanSquare = IntStream.range(0, CATEGORY_COUNT)
                .mapToDouble(code -> data.schema().encode(List.of("z" + code, 0))[0] - effects[code])
                .map(error -> error * error / CATEGORY_COUNT)
                .sum();
        // The posterior variance of an effect is 1/(20 + 1). A mean of 200 squares has a relative deviation of 0.1.
        assertEquals(1.0 / 21, meanSquare, 0.4 / 21);
    }

    @Test
    void noEncodedRowDependsOnItsOwnTargetOrOnAValidationTarget() {
        Arrays.setAll(targets, i -> targets[i] + effects[i % CATEGORY_COUNT]);
        for (Optional<Validation> requested :
                List.of(Optional.<Validation>empty(), Optional.of(Validation.shuffled(4)))) {
            Examples before = encodeAll(requested);
            Validation.Fold fold = before.validation().orElseThrow().fold(0, ROW_COUNT, 0);
            assertEquals(ROW_COUNT / 4, fold.validation().length);
            changeTarget(before.target().get(fold.validation()[5], 0));
            Examples after = encodeAll(requested);
            assertArrayEquals(before.inputs().column(0), after.inputs().column(0));
            assertNotEquals(before.schema(), after.schema());

            changeTarget(before.target().get(5, 0));
            after = encodeAll(requested);
            assertEquals(before.inputs().get(5, 0), after.inputs().get(5, 0));
            assertTrue(!Arrays.equals(before.inputs().column(0), after.inputs().column(0)));
        }
    }

    @Test
    void aClassHasItsOwnColumnOfFrequencies() {
        Arrays.setAll(targets, i -> i % CATEGORY_COUNT % 3);
        Table table = createTable(List.of(zip), List.of("a", "b", "c"));
        // With no variance within categories the prior has its minimum weight, of 0.1 beside 20 rows.
        assertArrayEquals(
                new double[] {0, 1, 0},
                TableEncoder.encodeAll(table, Optional.empty(), STRICT).schema().encode(List.of("z4")),
                0.1 / 20);
    }

    @Test
    void heldOutRowsInfluenceNothingAndAreAccepted() {
        int trainingCount = ROW_COUNT * 4 / 5;
        double[] sizes = new double[ROW_COUNT];
        double[] venues = new double[ROW_COUNT];
        Arrays.setAll(sizes, i -> i < trainingCount ? i : i % 2 == 0 ? Double.NaN : 1e6);
        Arrays.setAll(venues, i -> i < trainingCount ? Math.min(1, i % 3) : 2);
        Table table = createTable(
                List.of(
                        new ColumnValues("size", sizes, List.of()),
                        new ColumnValues("venue", venues, List.of("dark", "lit", "new")),
                        zip),
                List.of());
        Holdout split = table.splitRows(IntStream.range(0, ROW_COUNT).toArray(), 0.2, Optional.empty());
        Examples before = TableEncoder.encodeSplit(table, split);
        assertEquals(
                InputField.ofNumber("size").withFill((trainingCount - 1) / 2.0),
                before.schema().field("size"));
        assertEquals(List.of("dark", "lit"), before.schema().categories("venue"));
        assertEquals(1, before.inputs().get(ROW_COUNT - 1, 2));

        Arrays.fill(targets, trainingCount, ROW_COUNT, 100);
        Examples after = TableEncoder.encodeSplit(table, split);
        assertEquals(before.schema(), after.schema());
        assertArrayEquals(before.inputs().toArray(), after.inputs().toArray());
    }

    private void changeTarget(double target) {
        Arrays.setAll(targets, i -> targets[i] == target ? target + 1 : targets[i]);
    }

    private Examples encodeAll(Optional<Validation> validation) {
        // A continuous input keeps rows with similar targets from counting as copies.
        ColumnValues size = new ColumnValues("size", drawNormal(ROW_COUNT, 3), List.of());
        return TableEncoder.encodeAll(createTable(List.of(zip, size), List.of()), validation, STRICT);
    }

    private Table createTable(List<ColumnValues> inputs, List<String> classes) {
        return new Table(
                "", inputs, new ColumnValues("y", targets, classes), Optional.empty(), Optional.empty(), Remarks.NONE);
    }

    private static double[] drawNormal(int count, long seed) {
        Random random = new Random(seed);
        return IntStream.range(0, count).mapToDouble(i -> random.nextGaussian()).toArray();
    }
}
