package dev.mercer.cli.csv;

import dev.mercer.cli.csv.TextFile.Prefix;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where a file's table starts, and what its columns are.
 *
 * @param sample the first rows, including those above the data
 * @param header the row that names the columns
 * @param columns the columns, without any that has neither a name nor a value in the first rows
 * @param body the first rows of data
 */
record Layout(Sample sample, Optional<Row> header, Columns columns, List<Row> body) {
    /** The number of rows of title and header that precede the data. */
    int countRowsAbove() {
        return sample.rows().size() - body.size();
    }

    /** Detects the layout. If its columns lack an expected name, a line that has all of them is the header. */
    static Layout detect(Sample sample, CsvOptions options, List<String> expectedNames) {
        // The inputs of a model without names are column numbers, which a row of data may contain too.
        boolean positional = true;
        for (String name : expectedNames) {
            positional = positional && (name.matches("[1-9]\\d{0,2}") || isColumnNumber(name, sample));
        }
        boolean searchable = !positional && options.header.orElse(true);
        Layout layout;
        try {
            layout = detectInSample(sample, options, positional ? expectedNames : List.of());
        } catch (IllegalArgumentException e) {
            return (searchable ? findHeader(sample.prefix(), options, expectedNames) : Optional.<Layout>empty())
                    .orElseThrow(() -> e);
        }
        return !searchable || layout.columns.hasAll(expectedNames)
                ? layout
                : findHeader(sample.prefix(), options, expectedNames).orElse(layout);
    }

    private static Layout detectInSample(Sample sample, CsvOptions options, List<String> columnNumbers) {
        if (options.skipLines.isEmpty()) {
            rejectArff(sample.prefix().text());
        }
        if (sample.error().isPresent() || sample.rows().isEmpty()) {
            throw new IllegalArgumentException(sample.error().orElse("it has no rows"));
        }
        rejectQuotedLines(sample);
        List<Row> rows = sample.rows();
        int start = options.skipLines.isPresent() ? 0 : countTitleRows(sample, options);
        if (options.header.isPresent()) {
            return create(sample, start, options.header.get());
        }
        List<String> names = readNames(sample, start);
        Row first = Row.of(rows.get(start).line(), names);
        Header.Kind kind = Header.classify(first, rows.subList(start + 1, rows.size()));
        if (kind == Header.Kind.AMBIGUOUS && !columnNumbers.isEmpty()) {
            if (!names.containsAll(columnNumbers)) {
                kind = first.countText() == 0 || !sample.hasNumber() ? Header.Kind.DATA : kind;
            } else if (!columnNumbers.stream().allMatch(name -> isColumnNumber(name, sample))) {
                kind = Header.Kind.HEADER;
            }
        }
        if (kind == Header.Kind.AMBIGUOUS) {
            throw new IllegalArgumentException(
                    "line " + first.line() + " may be a header or data; give --header, --no-header or --skip-lines");
        }
        return create(sample, start, kind == Header.Kind.HEADER);
    }

    /** The file may lack the target's column, so the number may exceed its width by 1. */
    private static boolean isColumnNumber(String name, Sample sample) {
        return name.matches("[1-9]\\d{0,4}") && Integer.parseInt(name) <= sample.width() + 1;
    }

    private static Layout create(Sample sample, int start, boolean hasHeader) {
        List<Row> rows = sample.rows();
        int bodyStart = start;
        List<String> names = new ArrayList<>();
        int width = sample.width();
        if (hasHeader) {
            names = readNames(sample, start);
            bodyStart += 1 + Header.countContinuationRows(rows.subList(start + 1, rows.size()));
            for (Row continuation : rows.subList(start + 1, bodyStart)) {
                if (continuation.getWidth() == 1) {
                    names.set(0, continuation.cell(0));
                }
            }
            width = Math.max(Row.of(0, names).getWidth(), Math.min(names.size(), width));
        } else if (sample.isRectangular()) {
            // The last columns may be empty in most rows.
            width = rows.get(0).getCellCount();
        }
        List<Row> body = rows.subList(bodyStart, rows.size());
        List<Column> columns = new ArrayList<>();
        for (int j = 0; j < width; j++) {
            String name = hasHeader ? names.get(j) : "";
            if (!name.isEmpty() || hasValue(body, j)) {
                columns.add(new Column(j, name, Header.isTextColumn(body, j)));
            }
        }
        Optional<Row> header = hasHeader ? Optional.of(rows.get(start)) : Optional.empty();
        return new Layout(sample, header, new Columns(List.copyOf(columns)), body);
    }

    /** The cells of a row as column names: without NumPy's comment sign, and with an empty name for R's row names. */
    private static List<String> readNames(Sample sample, int index) {
        List<String> names = sample.rows().get(index).cells();
        List<Row> below = sample.rows().subList(index + 1, sample.rows().size());
        if (names.get(0).equals("#") && sample.dialect().delimiter() == ' ' && names.size() > sample.width()) {
            names.remove(0);
        } else if (names.get(0).startsWith("# ") && !names.get(0).startsWith("# of ")) {
            names.set(0, names.get(0).substring(2).strip());
        } else if (hasRowNames(sample.rows().get(index), below)) {
            names.add(0, "");
        }
        return names;
    }

    /** R omits the name of the first column, whose values are distinct integers or text. */
    private static boolean hasRowNames(Row header, List<Row> below) {
        Set<String> rowNames = new HashSet<>();
        boolean hasLastValue = false;
        for (Row row : below) {
            if (row.getCellCount() != header.getCellCount() + 1
                    || !(row.isText(0) || row.cell(0).matches("\\d+"))
                    || !rowNames.add(row.cell(0))) {
                return false;
            }
            hasLastValue |= row.getWidth() == row.getCellCount();
        }
        return hasLastValue && header.getCellCount() > 1 && header.countText() == header.getCellCount();
    }

    private static boolean hasValue(List<Row> rows, int index) {
        for (Row row : rows) {
            if (row.getLength(index) > 0) {
                return true;
            }
        }
        return false;
    }

    /**
     * Above a header, the title is all that precedes the first full row. Without a header only comments and single text
     * cells are, since a short row could as well be damaged data.
     */
    private static int countTitleRows(Sample sample, CsvOptions options) {
        List<Row> rows = sample.rows();
        int width = sample.width();
        int count = 0;
        while (count < rows.size() - 1
                && ((width > 1 && rows.get(count).isTitleAmong(rows)) || isComment(sample, count))) {
            count++;
        }
        for (int i = count; i < rows.size() - 1 && options.header.orElse(true); i++) {
            Row row = rows.get(i);
            if (row.getWidth() >= width && row.countNumbers() > 0) {
                break;
            }
            if (row.getWidth() >= width && row.countText() > 1 && !isAboveHeader(sample, i)) {
                return i;
            }
        }
        return count;
    }

    /** Whether the next row has a name for each column, and this one labels groups of columns or is a title. */
    private static boolean isAboveHeader(Sample sample, int index) {
        Row row = sample.rows().get(index);
        Row next = sample.rows().get(index + 1);
        if (next.countText() != sample.width() || !sample.hasNumber()) {
            return false;
        }
        // Split at spaces, a title may have more cells than the table.
        return row.countFilled() < sample.width() - 1
                || next.followsBlank()
                || (sample.dialect().aligned() && row.getWidth() > sample.width());
    }

    /** Whether a row starts with # and is not NumPy's header, which is the last comment and has a name per column. */
    private static boolean isComment(Sample sample, int index) {
        Row row = sample.rows().get(index);
        boolean signIsCell = sample.dialect().delimiter() == ' ' && row.cell(0).equals("#");
        boolean signIsPrefix = row.cell(0).startsWith("# ")
                || (row.cell(0).startsWith("#") && row.getLength(0) > 1 && row.countNumbers() == 0);
        if (!signIsCell && !signIsPrefix) {
            return false;
        }
        Row next = sample.rows().get(index + 1);
        boolean precedesData = !next.cell(0).startsWith("#") && (next.countNumbers() > 0 || !sample.hasNumber());
        return !precedesData || Row.of(0, readNames(sample, index)).getWidth() != sample.width();
    }

    /** Tries each line that has the first expected name, with the usual delimiters and the characters beside that name. */
    private static Optional<Layout> findHeader(Prefix prefix, CsvOptions options, List<String> expectedNames) {
        List<String> lines = prefix.text().lines().limit(2 * Sample.MAX_ROWS).toList();
        String name = Columns.normalizeName(expectedNames.get(0));
        int offset = 0;
        for (int i = 0; i < (options.skipLines.isPresent() ? Math.min(1, lines.size()) : lines.size()); i++) {
            String line = Columns.normalizeName(lines.get(i).replace("\"", ""));
            int index = line.indexOf(name);
            if (index >= 0) {
                int end = index + name.length();
                String adjacent = line.substring(Math.max(0, index - 1), index)
                        + line.substring(end, Math.min(line.length(), end + 1));
                Prefix rest = new Prefix(prefix.text().substring(offset), prefix.truncated(), prefix.linesAbove() + i);
                String delimiters = Sample.DELIMITERS + " " + adjacent.replaceAll("[\\p{L}\\p{N}_]", "");
                for (char delimiter : options.delimiter
                        .map(String::valueOf)
                        .orElse(delimiters)
                        .toCharArray()) {
                    Sample sample = Sample.detect(rest, Optional.of(delimiter));
                    if (sample.error().isEmpty() && !sample.rows().isEmpty()) {
                        Layout layout = create(sample, 0, true);
                        if (layout.columns.hasAll(expectedNames)
                                && layout.columns.all().size() >= sample.width()) {
                            return Optional.of(layout);
                        }
                    }
                }
            }
            offset += lines.get(i).length();
            offset += prefix.text().startsWith("\r\n", offset) ? 2 : 1;
        }
        return Optional.empty();
    }

    private static void rejectArff(String text) {
        if (text.indexOf('@') < 0) {
            return;
        }
        List<String> lines = text.lines().map(String::strip).toList();
        if (lines.stream().anyMatch(line -> line.regionMatches(true, 0, "@relation", 0, "@relation".length()))) {
            String remedy = "it is an ARFF file; convert it to CSV";
            for (int i = 0; i < lines.size(); i++) {
                if (lines.get(i).equalsIgnoreCase("@data")) {
                    remedy += ", or pass --skip-lines " + (i + 1) + " --no-header and specify the columns by number";
                }
            }
            throw new IllegalArgumentException(remedy);
        }
    }

    private static void rejectQuotedLines(Sample sample) {
        if (sample.width() > 1 || !sample.prefix().text().startsWith("\"")) {
            return;
        }
        for (char delimiter : Sample.DELIMITERS.toCharArray()) {
            if (sample.rows().stream()
                    .allMatch(row -> row.isText(0) && row.cell(0).indexOf(delimiter) >= 0)) {
                throw new IllegalArgumentException("each line is one quoted cell, such as "
                        + Row.quote(sample.rows().get(0).cell(0)) + "; remove the quotes around the lines");
            }
        }
    }
}
