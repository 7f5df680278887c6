package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.DateOrder;
import dev.mercer.cli.csv.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The time of each row, kept exactly, since a double cannot tell one nanosecond of this century from the next. */
final class Times {
    private static final Pattern INTEGER = Pattern.compile("\\d{1,30}");
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?:^|[ Tt])(\\d{1,2}:.*)");
    private static final String NOT_A_TIME =
            "is not a time; write a number, 2024-01-31, Jan 31 2024, 2024-01-31 09:30:00 or 09:30:00";

    private final Column column;
    /** The times under each order of day and month that has been valid for all rows so far. */
    private final Map<DateOrder, List<BigDecimal>> candidates = new EnumMap<>(DateOrder.class);

    private Optional<Row> firstAmbiguousRow = Optional.empty();
    private String orderSource = "--date-order";
    private String form = "";

    Times(Column column) {
        this.column = column;
    }

    void add(CsvReader reader, Row row) {
        if (row.isMissing(column)) {
            throw row.missing(column);
        }
        if (candidates.isEmpty()) {
            for (DateOrder order : DateOrder.values()) {
                if (reader.getDateOrder().orElse(order) == order) {
                    candidates.put(order, new ArrayList<>());
                }
            }
        }
        String cell = row.cell(column);
        if (column.text()) {
            addDate(row, cell);
        } else {
            BigDecimal time = INTEGER.matcher(cell).matches()
                    ? new BigDecimal(cell)
                    : BigDecimal.valueOf(reader.number(row, column));
            candidates.values().forEach(times -> times.add(time));
        }
    }

    /** The rows from the earliest to the latest, and in the file's order on a tie. */
    int[] order() {
        int[] order = sortIndices(getTimes());
        if (candidates.size() > 1
                && firstAmbiguousRow.isPresent()
                && !Arrays.equals(order, sortIndices(candidates.get(DateOrder.MDY)))) {
            throw firstAmbiguousRow
                    .get()
                    .fault(
                            column,
                            "may have its day or its month first, and no other row determines which;"
                                    + " pass --date-order dmy or --date-order mdy");
        }
        return order;
    }

    /** The indices in {@code order} at which the time changes. There must be at least one. */
    TimeBoundaries findBoundaries(int[] order) {
        List<BigDecimal> times = getTimes();
        int[] indices = IntStream.range(1, order.length)
                .filter(i -> times.get(order[i]).compareTo(times.get(order[i - 1])) > 0)
                .toArray();
        if (indices.length == 0) {
            throw new IllegalArgumentException(
                    column + " has fewer than two different times; give --time another column, or leave it off");
        }
        return new TimeBoundaries(indices);
    }

    private List<BigDecimal> getTimes() {
        return candidates.values().stream().findFirst().orElse(List.of());
    }

    private static int[] sortIndices(List<BigDecimal> times) {
        return IntStream.range(0, times.size())
                .boxed()
                .sorted(Comparator.comparing(times::get))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private void addDate(Row row, String cell) {
        Matcher matcher = TIME_OF_DAY.matcher(cell);
        boolean hasTime = matcher.find();
        String dateText = hasTime ? cell.substring(0, matcher.start()) : cell;
        TemporalAccessor time = hasTime
                ? TimeParser.parseTime(matcher.group(1)).orElseThrow(() -> row.fault(column, NOT_A_TIME))
                : LocalTime.MIDNIGHT;
        Map<DateOrder, LocalDate> dates = parseDates(row, dateText);
        boolean hasOffset = time.isSupported(ChronoField.OFFSET_SECONDS);
        checkForm(
                row,
                (dateText.isEmpty() ? "a time of day" : "a date") + " with " + (hasOffset ? "an" : "no")
                        + " offset from UTC");
        ZoneOffset offset = hasOffset ? ZoneOffset.from(time) : ZoneOffset.UTC;
        LocalTime local = LocalTime.from(time);
        dates.forEach((order, date) -> candidates
                .get(order)
                .add(BigDecimal.valueOf(date.toEpochSecond(local, offset))
                        .add(BigDecimal.valueOf(local.getLong(ChronoField.NANO_OF_SECOND), 9))));
    }

    /** The date under each candidate order. Removes any order under which it is invalid. */
    private Map<DateOrder, LocalDate> parseDates(Row row, String text) {
        Map<DateOrder, LocalDate> dates = new EnumMap<>(DateOrder.class);
        for (DateOrder order : candidates.keySet()) {
            (text.isEmpty() ? Optional.of(LocalDate.EPOCH) : TimeParser.parseDate(text, order))
                    .ifPresent(date -> dates.put(order, date));
        }
        if (dates.isEmpty()) {
            for (DateOrder order : DateOrder.values()) {
                if (TimeParser.parseDate(text, order).isPresent()) {
                    throw row.fault(
                            column,
                            "is a date only in the order " + order.name().toLowerCase(Locale.ROOT)
                                    + ", which contradicts " + orderSource + "; write all times alike");
                }
            }
            throw row.fault(column, NOT_A_TIME);
        }
        if (candidates.keySet().retainAll(dates.keySet())) {
            orderSource = "line " + row.line();
        }
        if (firstAmbiguousRow.isEmpty()
                && dates.size() > 1
                && !dates.get(DateOrder.DMY).equals(dates.get(DateOrder.MDY))) {
            firstAmbiguousRow = Optional.of(row);
        }
        return dates;
    }

    private void checkForm(Row row, String found) {
        if (!form.isEmpty() && !form.equals(found)) {
            throw row.fault(column, "is " + found + ", but follows " + form + "; write all times alike");
        }
        form = found;
    }
}
