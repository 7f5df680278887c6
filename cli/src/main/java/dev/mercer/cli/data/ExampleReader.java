package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.Columns;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.Row;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Reads a whole file into a {@link Table}, and reports the errors of all its columns together. */
public final class ExampleReader {
    private final CsvReader reader;
    private final Roles roles;
    private final DropPolicy policy;
    private final List<ColumnReader> inputs;
    private final ColumnReader target;
    private final Optional<Times> times;
    private final DoubleStream.Builder weights = DoubleStream.builder();
    private final ColumnChecks checks;
    /** The target, time and weight columns that have an error already. */
    private final Set<Column> invalidColumns = new HashSet<>();

    private int rowCount;
    private long incompleteCount;
    private long zeroWeightCount;

    /** The rows that a missing value removes. A missing target, time or weight that removes no row is an error. */
    public enum DropPolicy {
        /** No row. */
        NONE,
        /** Those that lack the target. */
        TARGET,
        /** Those that lack any value. */
        ANY
    }

    private ExampleReader(CsvReader reader, Roles roles, DropPolicy policy) {
        this.reader = reader;
        this.roles = roles;
        this.policy = policy;
        this.inputs = roles.inputs().stream()
                .map(column ->
                        new ColumnReader(reader, column, roles.categories().contains(column), true))
                .toList();
        this.target =
                new ColumnReader(reader, roles.target(), roles.categories().contains(roles.target()), false);
        this.times = roles.time().map(Times::new);
        this.checks = new ColumnChecks(reader.columns(), roles);
    }

    /** Reads the rest of the file. */
    public static Table read(CsvReader reader, Roles roles, DropPolicy policy, Progress progress) {
        ExampleReader examples = new ExampleReader(reader, roles, policy);
        for (Optional<Row> row = reader.next(); row.isPresent(); row = reader.next()) {
            examples.addRow(row.get());
            progress.reach(reader.position());
        }
        return examples.createTable();
    }

    private void addRow(Row row) {
        boolean lacksTarget = target.isMissing(row);
        if ((policy != DropPolicy.NONE && lacksTarget)
                || (policy == DropPolicy.ANY && (isMissing(row, roles.time()) || isMissing(row, roles.weights())))) {
            incompleteCount++;
            return;
        }
        if (roles.weights().isPresent() && !addWeight(row, roles.weights().get())) {
            zeroWeightCount++;
            return;
        }
        if (lacksTarget && invalidColumns.add(roles.target())) {
            checks.addError(describeMissingTarget(row));
        }
        if (times.isPresent() && !invalidColumns.contains(roles.time().orElseThrow())) {
            try {
                times.get().add(reader, row);
            } catch (IllegalArgumentException e) {
                addError(roles.time().orElseThrow(), e);
            }
        }
        for (int j = 0; j < inputs.size(); j++) {
            inputs.get(j).add(row);
        }
        target.add(row);
        rowCount++;
    }

    private static boolean isMissing(Row row, Optional<Column> column) {
        return column.isPresent() && row.isMissing(column.get());
    }

    /** Returns false for a weight of 0. */
    private boolean addWeight(Row row, Column column) {
        try {
            double weight = reader.number(row, column);
            if (weight == 0) {
                return false;
            }
            if (weight < 0) {
                addError(column, row.fault(column, "is a negative weight; give 0 or more"));
            }
            weights.add(weight);
        } catch (IllegalArgumentException e) {
            addError(column, e);
        }
        return true;
    }

    private void addError(Column column, IllegalArgumentException error) {
        if (invalidColumns.add(column)) {
            checks.addError(error.getMessage());
        }
    }

    private String describeMissingTarget(Row row) {
        Column column = roles.target();
        return row.missing(column).getMessage()
                + " (--drop-missing-target keeps the rows that lack only inputs)"
                + (column.text() && !row.cell(column).isEmpty()
                        ? "; if " + Row.quote(row.cell(column)) + " is a class, pass --categories "
                                + checks.formatArgument(column)
                        : "");
    }

    private Table createTable() {
        if (rowCount == 0) {
            // Every column would be reported as empty, where the caller reports the row count.
            ColumnValues empty = new ColumnValues(roles.target().label(), new double[0], List.of());
            return new Table("", List.of(), empty, Optional.empty(), Optional.empty(), Remarks.NONE);
        }
        reader.describeSkippedRows().forEach(checks::addNote);
        checks.checkTarget(target);
        int[] order = sortRows();
        List<ColumnReader> usable = new ArrayList<>();
        for (ColumnReader input : inputs) {
            if (checks.checkInput(input)) {
                usable.add(input);
            }
        }
        checks.throwErrors();
        List<ColumnValues> columns =
                usable.stream().map(ColumnReader::getValues).toList();
        int[] rows = policy == DropPolicy.ANY ? selectCompleteRows(order, columns) : order;
        ColumnValues targets = target.getValues().selectRows(rows);
        List<String> classes = findClasses(targets);
        return new Table(
                describeTable(rows.length, usable),
                columns.stream().map(column -> column.selectRows(rows)).toList(),
                new ColumnValues(targets.name(), indexClasses(targets, classes), classes),
                roles.weights()
                        .map(column -> ColumnValues.select(weights.build().toArray(), rows)),
                times.map(column -> column.findBoundaries(rows)),
                checks.getRemarks());
    }

    private int[] sortRows() {
        if (times.isPresent() && !invalidColumns.contains(roles.time().orElseThrow())) {
            try {
                return times.get().order();
            } catch (IllegalArgumentException e) {
                addError(roles.time().orElseThrow(), e);
            }
        }
        return IntStream.range(0, rowCount).toArray();
    }

    /** It runs after the choice of inputs, so that a column that is left out removes no row. */
    private int[] selectCompleteRows(int[] order, List<ColumnValues> columns) {
        int[] rows = order;
        for (ColumnValues column : columns) {
            rows = Arrays.stream(rows)
                    .filter(i -> !Double.isNaN(column.values()[i]))
                    .toArray();
        }
        if (rows.length == 0) {
            throw new IllegalArgumentException(
                    "every row lacks a value; replace --drop-missing by --drop-missing-target to fill the inputs");
        }
        incompleteCount += order.length - rows.length;
        return rows;
    }

    private static List<String> findClasses(ColumnValues targets) {
        return targets.categories().isEmpty()
                ? List.of()
                : Categories.sortNames(IntStream.range(0, targets.values().length)
                        .mapToObj(targets::getCategory)
                        .distinct()
                        .toList());
    }

    private static double[] indexClasses(ColumnValues targets, List<String> classes) {
        int[] indices = targets.categories().stream().mapToInt(classes::indexOf).toArray();
        return classes.isEmpty()
                ? targets.values()
                : Arrays.stream(targets.values())
                        .map(code -> indices[(int) code])
                        .toArray();
    }

    private String describeTable(int retainedCount, List<ColumnReader> usable) {
        String prefix = reader.columns().hasNames() ? "" : "column ";
        return Text.oneLine(Text.count(retainedCount, "row")
                + roles.time()
                        .map(time -> " in order of " + prefix + time.label())
                        .orElse("")
                + ": predicting " + prefix + roles.target().label() + " from "
                + new Columns(usable.stream().map(ColumnReader::getColumn).toList()) + "." + describeDroppedRows());
    }

    private String describeDroppedRows() {
        return (policy == DropPolicy.NONE
                        ? ""
                        : " Dropped " + Text.count(incompleteCount, "row") + " with missing values.")
                + (zeroWeightCount > 0 ? " Left out " + Text.count(zeroWeightCount, "row") + " of weight 0." : "");
    }
}
