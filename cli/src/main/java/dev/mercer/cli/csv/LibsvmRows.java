package dev.mercer.cli.csv;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.regex.Pattern;

/**
 * The rows of a LIBSVM file, {@code label index:value …}, made dense. The columns are named label, f1, f2 and so on, so
 * that an index means the same in a file that counts from 0 and in one that never uses index 0.
 */
final class LibsvmRows implements RowSource {
    private static final Pattern PAIR = Pattern.compile("(0|[1-9]\\d*+):[-+.\\dNn][^:]*+");
    private static final Pattern FEATURE_NAME = Pattern.compile("f?(\\d{1,5})");

    private final Rows rows;
    private final Queue<Row> buffered = new ArrayDeque<>();
    private int minIndex = 1;
    private int maxIndex;

    /**
     * If the expected names specify the features, the rows are streamed and other features are ignored. Otherwise all
     * rows are buffered, because the last may have the largest index.
     */
    LibsvmRows(Rows rows, List<String> expectedNames) {
        this.rows = rows;
        boolean streamed = !expectedNames.isEmpty();
        for (String name : expectedNames) {
            var matcher = FEATURE_NAME.matcher(name);
            if (matcher.matches()) {
                includeIndex(Integer.parseInt(matcher.group(1)));
            } else {
                streamed &= name.equals("label");
            }
        }
        for (Optional<Row> row = streamed ? Optional.empty() : rows.next(); row.isPresent(); row = rows.next()) {
            buffered.add(row.get());
            for (String cell : readCells(row.get())) {
                if (cell.indexOf(':') >= 0) {
                    includeIndex(parseIndex(row.get(), cell));
                }
            }
        }
    }

    /** Whether the text starts with rows of index:value pairs, each after an optional label. */
    static boolean matches(TextFile.Prefix prefix) {
        if (prefix.text().indexOf(':') < 0) {
            return false;
        }
        List<Row> sample = Sample.parse(prefix, Dialect.ALIGNED).rows();
        boolean hasPair = false;
        for (Row row : sample.subList(0, Math.min(sample.size(), 20))) {
            List<String> cells = readCells(row);
            for (int j = 0; j < cells.size(); j++) {
                boolean pair = PAIR.matcher(cells.get(j)).matches();
                if (!pair && !(j == 0 && row.isNumber(0))) {
                    return false;
                }
                // A column of times, such as 9:30, has no second cell.
                hasPair |= pair && j > 0 && cells.get(j).indexOf(',') < 0;
            }
        }
        return hasPair;
    }

    Columns createColumns() {
        List<Column> columns = new ArrayList<>(List.of(new Column(0, "label", false)));
        for (int index = minIndex; index <= maxIndex; index++) {
            columns.add(new Column(columns.size(), "f" + index, false));
        }
        return new Columns(List.copyOf(columns));
    }

    @Override
    public Optional<Row> next() {
        while (true) {
            Optional<Row> row = buffered.isEmpty() ? rows.next() : Optional.of(buffered.remove());
            if (row.isEmpty() || !row.get().cell(0).startsWith("#")) {
                return row.map(this::densify);
            }
        }
    }

    private Row densify(Row row) {
        String[] dense = new String[maxIndex - minIndex + 2];
        Arrays.fill(dense, "0");
        List<String> cells = readCells(row);
        boolean labelled = row.cell(0).indexOf(':') < 0;
        dense[0] = labelled ? row.cell(0) : "";
        int previousIndex = -1;
        for (String cell : cells.subList(labelled ? 1 : 0, cells.size())) {
            int index = parseIndex(row, cell);
            if (index <= previousIndex) {
                throw new IllegalArgumentException("line " + row.line() + ": index " + index + " follows index "
                        + previousIndex + "; the indices of a LIBSVM row must ascend");
            }
            if (index >= minIndex && index <= maxIndex) {
                dense[index - minIndex + 1] = cell.substring(cell.indexOf(':') + 1);
            }
            previousIndex = index;
        }
        return Row.of(row.line(), Arrays.asList(dense));
    }

    private void includeIndex(int index) {
        minIndex = Math.min(minIndex, index);
        maxIndex = Math.max(maxIndex, index);
    }

    /** The cells before any comment, without SVMlight's query id. */
    private static List<String> readCells(Row row) {
        List<String> cells = new ArrayList<>();
        for (String cell : row.cells()) {
            if (cell.startsWith("#")) {
                break;
            }
            if (!cell.startsWith("qid:")) {
                cells.add(cell);
            }
        }
        return cells;
    }

    private static int parseIndex(Row row, String cell) {
        int index;
        try {
            index = Integer.parseInt(cell, 0, Math.max(0, cell.indexOf(':')), 10);
        } catch (NumberFormatException e) {
            index = -1;
        }
        if (index < 0 || index >= Rows.MAX_COLUMNS) {
            throw new IllegalArgumentException("line " + row.line() + ": " + Row.quote(cell)
                    + " must be a LIBSVM index:value pair with an index from 0 to " + (Rows.MAX_COLUMNS - 1));
        }
        return index;
    }
}
