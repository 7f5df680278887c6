package dev.mercer.cli;

import dev.mercer.cli.output.Text;
import dev.mercer.io.InputField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The encoding of an input, as {@code fit} and {@code inspect} show it. */
final class FieldFacts {
    private FieldFacts() {}

    /** Returns the JSON properties of the input. Those that do not apply are absent. */
    static Map<String, Object> describeField(InputField field) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("name", field.name());
        if (!field.categories().isEmpty()) {
            facts.put("categories", field.categories());
        }
        field.fill().ifPresent(value -> facts.put("fill", value));
        if (field.hasMissingIndicator()) {
            facts.put("missingIndicator", true);
        }
        field.missingCategory().ifPresent(category -> facts.put("missingCategory", category));
        field.pooledCategory().ifPresent(category -> facts.put("pooledCategory", category));
        field.categoryValues().ifPresent(values -> facts.put("categoryValues", values.toArray()));
        return facts;
    }

    /** Returns a phrase for all that differs from a plain number or a plain one-hot encoding. */
    static String describeEncoding(InputField field) {
        List<String> parts = new ArrayList<>();
        field.categoryValues().ifPresent(values -> parts.add(Text.count(values.columns(), "value") + " per category"));
        field.fill()
                .ifPresent(value -> parts.add("missing as " + Text.exactly(value)
                        + (field.hasMissingIndicator() ? ", with an indicator" : "")));
        field.missingCategory().ifPresent(category -> parts.add("missing as " + category));
        field.pooledCategory().ifPresent(category -> parts.add("new as " + category));
        return String.join("; ", parts);
    }
}
