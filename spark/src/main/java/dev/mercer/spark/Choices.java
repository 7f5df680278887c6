package dev.mercer.spark;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import scala.Function1;

/** The library's enums as params, which Spark keeps as strings in lower case. */
final class Choices {
    private Choices() {}

    static List<String> names(Class<? extends Enum<?>> type) {
        return Stream.of(type.getEnumConstants())
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    static Function1<String, Object> among(Class<? extends Enum<?>> type) {
        return among(names(type));
    }

    /** A validator. It throws, since Spark's own message for a rejected value would not list the choices. */
    static Function1<String, Object> among(List<String> names) {
        return name -> {
            if (!names.contains(name)) {
                throw new IllegalArgumentException("there is no choice '" + name + "'; give one of " + names);
            }
            return true;
        };
    }

    static <E extends Enum<E>> E parse(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }
}
