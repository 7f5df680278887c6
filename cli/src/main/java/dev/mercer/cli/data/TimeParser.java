package dev.mercer.cli.data;

import dev.mercer.cli.csv.DateOrder;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses dates and times of day with {@code java.time}. Month and weekday names are English. */
final class TimeParser {
    /** As in POSIX, a two-digit year is between 1969 and 2068. */
    private static final int BASE_YEAR = 1969;

    private static final Pattern SEPARATORS = Pattern.compile("(?i)(?:(?<=\\d)(?:st|nd|rd|th)|(?<=sep)t)?[-/., ]++");
    private static final String WEEKDAY = "[EEEE ][EEE ]";
    private static final String MONTH = "[MMMM][MMM]";
    private static final DateTimeFormatter DAY_FIRST = createYearLastFormat("d M ");
    private static final DateTimeFormatter MONTH_FIRST = createYearLastFormat("M d ");
    /** The day-first format is last, because it also matches the digits of a year or a month. */
    private static final List<DateTimeFormatter> UNAMBIGUOUS_DATES = List.of(
            buildFormat(startFormat("uuuu M[ d]").parseDefaulting(ChronoField.DAY_OF_MONTH, 1)),
            buildFormat(startFormat("uuuu " + MONTH + "[ d]").parseDefaulting(ChronoField.DAY_OF_MONTH, 1)),
            buildFormat(startFormat(MONTH + "[M] uuuu").parseDefaulting(ChronoField.DAY_OF_MONTH, 1)),
            createYearLastFormat(WEEKDAY + MONTH + " d "),
            createYearLastFormat(WEEKDAY + "d[ ]" + MONTH + "[ ]"));

    private static final List<DateTimeFormatter> TIMES =
            List.of(createTimeFormat("H", ""), createTimeFormat("h", "[ ]a"));

    private TimeParser() {}

    /** The date, in which {@code order} applies if it is all digits and ends with the year. */
    static Optional<LocalDate> parseDate(String text, DateOrder order) {
        String fields = SEPARATORS.matcher(text).replaceAll(" ").strip();
        return parse(fields, UNAMBIGUOUS_DATES)
                .or(() -> parse(fields, List.of(order == DateOrder.DMY ? DAY_FIRST : MONTH_FIRST)))
                .filter(date -> date.isSupported(ChronoField.EPOCH_DAY))
                .map(LocalDate::from);
    }

    /** A time of day, with an offset from UTC if the text has one. */
    static Optional<TemporalAccessor> parseTime(String text) {
        return parse(text.replace('\u202f', ' ').replaceFirst("(UTC|GMT)$", "Z"), TIMES);
    }

    private static Optional<TemporalAccessor> parse(String text, List<DateTimeFormatter> formats) {
        for (DateTimeFormatter format : formats) {
            // Unlike parse, this throws no exception for a text in another format.
            ParsePosition position = new ParsePosition(0);
            if (format.parseUnresolved(text, position) != null && position.getIndex() == text.length()) {
                try {
                    return Optional.of(format.parse(text));
                } catch (DateTimeException e) {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    private static DateTimeFormatter createYearLastFormat(String pattern) {
        return buildFormat(startFormat(pattern).appendValueReduced(ChronoField.YEAR, 2, 4, BASE_YEAR));
    }

    private static DateTimeFormatter createTimeFormat(String hour, String suffix) {
        return buildFormat(startFormat(hour + ":mm[:ss]")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .appendPattern(suffix + "[ ]")
                .parseLenient()
                .optionalStart()
                .appendOffset("+HH", "Z"));
    }

    private static DateTimeFormatterBuilder startFormat(String pattern) {
        return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    }

    private static DateTimeFormatter buildFormat(DateTimeFormatterBuilder builder) {
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }
}
