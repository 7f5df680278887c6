package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the columns of a table are for.
 *
 * @param explicitInputs whether the user listed the inputs, so that none may be left out automatically
 * @param categories those that the user calls categories; a column of text holds categories anyway
 */
public record Roles(
        List<Column> inputs,
        boolean explicitInputs,
        Column target,
        Set<Column> categories,
        Optional<Column> time,
        Optional<Column> weights) {}
