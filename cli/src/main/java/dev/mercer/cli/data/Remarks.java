package dev.mercer.cli.data;

import java.util.List;

/**
 * What the user should know about the reading and encoding of a table.
 *
 * @param notes a sentence for each decision
 * @param warnings a clause for each suspected error in the data
 * @param omittedColumns the names of the columns that were left out automatically
 */
public record Remarks(List<String> notes, List<String> warnings, List<String> omittedColumns) {
    /** Those of generated data. */
    public static final Remarks NONE = new Remarks(List.of(), List.of(), List.of());
}
