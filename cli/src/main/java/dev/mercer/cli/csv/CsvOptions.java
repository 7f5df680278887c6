package dev.mercer.cli.csv;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that every command with a table to read shares. What they leave unsaid is worked out from the file. */
public final class CsvOptions {
    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = DelimiterConverter.class,
            description = "The character between cells, or 'tab'. Default: detected.")
    Optional<Character> delimiter = Optional.empty();

    @Option(names = "--decimal", paramLabel = "MARK", description = "'point' or 'comma'. Default: detected.")
    Optional<DecimalMark> decimal = Optional.empty();

    @Option(
            names = "--header",
            negatable = true,
            description = "Whether the first row names the columns. Default: detected.")
    Optional<Boolean> header = Optional.empty();

    @Option(names = "--skip-lines", paramLabel = "N", description = "Lines above the table. Default: detected.")
    Optional<Integer> skipLines = Optional.empty();

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "'dmy' or 'mdy', for times such as 01/02/2024. Default: detected.")
    Optional<DateOrder> dateOrder = Optional.empty();

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252 or UTF-16. Default: UTF-8.")
    Charset encoding = StandardCharsets.UTF_8;

    static final class DelimiterConverter implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
                return '\t';
            }
            if (text.length() != 1 || "\"\r\n".contains(text)) {
                throw new TypeConversionException("give 'tab', or one character other than a quote or a line break");
            }
            return text.charAt(0);
        }
    }
}
