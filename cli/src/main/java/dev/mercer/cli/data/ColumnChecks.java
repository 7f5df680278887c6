package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.Columns;
import dev.mercer.cli.csv.Row;
import dev.mercer.cli.output.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides which columns can be inputs, and collects the errors of all columns for one message. */
final class ColumnChecks {
    private static final int MAX_CLASSES = 1000;
    private static final int MAX_REPORTED_ERRORS = 10;
    /** A column is classified by this many of its distinct values. */
    private static final int MAX_EXAMINED_VALUES = 1000;

    private static final Pattern DATE = Pattern.compile(
            "(?i)\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}(\\b|T).*|\\d{4}-(0[1-9]|1[0-2])(-.*)?|\\d{1,2}:\\d\\d.*"
                    + "|(\\w+,? )?(\\d{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\\d.*");
    private static final Pattern AMOUNT = Pattern.compile(
            "[-+(]?(\\p{Sc} ?-?[.,]*+\\d[\\d., ]*+|[.,]*+\\d[\\d., ]*+[%\\p{Sc}]|\\d++[.,]\\d++ ?\\p{L}{1,3})\\)?");
    private static final Pattern ID_NAME =
            Pattern.compile("(?i:(.*[\\W_])?id|index|row ?_?(names?|number)|unnamed: \\d+)|.*\\p{Ll}I[dD]");

    private final Columns columns;
    private final Roles roles;
    private final Set<String> inputNames = new HashSet<>();
    private final List<String> errors = new ArrayList<>();
    private final List<String> invalidInputs = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> omittedColumns = new ArrayList<>();

    ColumnChecks(Columns columns, Roles roles) {
        this.columns = columns;
        this.roles = roles;
        warnings.addAll(columns.getWarnings());
    }

    void addNote(String clause) {
        notes.add(Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".");
    }

    void addError(String message) {
        errors.add(message);
    }

    /** Returns whether the column is an input. If not, a note or an error says why. */
    boolean checkInput(ColumnReader input) {
        Column column = input.getColumn();
        String ignore = "leave it out with --ignore " + formatArgument(column);
        String keep = "keep it as categories with --categories " + formatArgument(column);
        Optional<String> error =
                input.isDamagedRowNumber() && !roles.explicitInputs() ? Optional.empty() : input.findError();
        Optional<String> reason = error.isPresent() ? Optional.empty() : findReasonToOmit(input);
        if (error.isPresent()) {
            rejectInput(column, error.get() + "; or " + ignore + ", or " + keep);
        } else if (!input.isDeclaredCategorical() && input.hasDistinctTexts() && matchesMostly(input, AMOUNT)) {
            rejectInput(column, describe(input) + " holds numbers with a unit; remove the unit, or " + ignore);
        } else if (reason.isPresent() && !roles.explicitInputs()) {
            omittedColumns.add(column.label());
            notes.add("Left out " + column + ", which " + reason.get() + ".");
        } else if (reason.isPresent() && input.getCategories().isPresent()) {
            rejectInput(column, describe(input) + " " + reason.get() + "; " + ignore + ", or " + keep);
        } else if (!inputNames.add(column.label())) {
            rejectInput(column, column + " has the name of another input; rename it, or " + ignore);
        } else if (isUnnamed(column) && !roles.explicitInputs()) {
            rejectInput(column, column + " has no name and may be a row label; name it, or " + ignore);
        } else {
            if (input.isConverted()) {
                notes.add("Read " + column + " as categories, since it has text that is not a number.");
            } else if (!input.isDeclaredCategorical() && matchesMostly(input, AMOUNT)) {
                warnings.add(describe(input) + " is read as categories; remove the unit to read it as numbers");
            }
            input.findZeroPaddedInteger()
                    .ifPresent(cell -> warnings.add(column + " is read as numbers, although " + Row.quote(cell)
                            + " has a leading zero; if it holds codes, " + keep));
            checkSpellings(input);
            return true;
        }
        return false;
    }

    void checkTarget(ColumnReader target) {
        target.findError().ifPresent(errors::add);
        int classCount = target.getCategories().map(Categories::size).orElse(0);
        String remedy = "; choose another target";
        if (classCount > MAX_CLASSES) {
            errors.add(describe(target) + " has more than 1,000 different values, too many for classes" + remedy);
            return;
        }
        remedy += ", or keep it as it is with --categories " + formatArgument(target.getColumn());
        if (!target.isDeclaredCategorical()) {
            if (matchesMostly(target, DATE)) {
                errors.add(describe(target) + " holds dates or times" + remedy);
            } else if (matchesMostly(target, AMOUNT)) {
                errors.add(describe(target) + " holds numbers with a unit" + remedy);
            } else if (target.hasDistinctTexts()) {
                errors.add(describe(target) + " differs in nearly every row and may be an id" + remedy);
            }
        }
        checkSpellings(target);
    }

    /** Throws one exception with all the errors, if there are any. */
    void throwErrors() {
        if (errors.isEmpty() && inputNames.isEmpty()) {
            throw new IllegalArgumentException("no input column is left. " + String.join(" ", notes)
                    + " --categories keeps a column as categories");
        }
        if (errors.size() == 1) {
            throw new IllegalArgumentException(errors.get(0));
        }
        if (errors.size() > 1) {
            StringBuilder message = new StringBuilder(errors.size() + " problems.");
            for (int i = 0; i < Math.min(errors.size(), MAX_REPORTED_ERRORS); i++) {
                message.append(" (" + (i + 1) + ") " + errors.get(i) + ".");
            }
            if (!invalidInputs.isEmpty()) {
                message.append(" To leave out every invalid input, pass --ignore " + String.join(",", invalidInputs));
            }
            throw new IllegalArgumentException(message.toString());
        }
    }

    Remarks getRemarks() {
        return new Remarks(List.copyOf(notes), List.copyOf(warnings), List.copyOf(omittedColumns));
    }

    /** Returns the column's number, or its name where another column has that number as its name. */
    String formatArgument(Column column) {
        String number = String.valueOf(column.index() + 1);
        return columns.labelled(number).filter(other -> !other.equals(column)).isPresent()
                ? Warnings.formatArgument(List.of(column.name()))
                : number;
    }

    private Optional<String> findReasonToOmit(ColumnReader input) {
        Column column = input.getColumn();
        if (input.isEmpty()) {
            return Optional.of("has no value");
        }
        if (input.isDeclaredCategorical()) {
            return Optional.empty();
        }
        if (input.isDamagedRowNumber()) {
            return Optional.of("numbers the rows and has invalid cells");
        }
        if (matchesMostly(input, DATE)) {
            return Optional.of("holds dates or times"
                    + (roles.time().isEmpty() ? " (--time " + formatArgument(column) + " orders the rows by it)" : ""));
        }
        if (input.hasDistinctTexts()) {
            return Optional.of("differs in nearly every row and may be an id or free text");
        }
        if (isUnnamed(column) && column.equals(columns.all().get(0)) && input.hasOnlyIntegers()) {
            return Optional.of("is an unnamed row index");
        }
        if (ID_NAME.matcher(column.name()).matches() && input.hasDistinctIntegers()) {
            return Optional.of("is an id, with a different integer in every row");
        }
        return Optional.empty();
    }

    private void checkSpellings(ColumnReader reader) {
        reader.getCategories().ifPresent(categories -> {
            List<String> merged = categories.findMergedSpellings();
            if (!merged.isEmpty()) {
                notes.add("Merged equivalent spellings in " + reader.getColumn() + ": " + Text.listed(merged) + ".");
            }
            List<String> variants = categories.findCaseVariants();
            if (!variants.isEmpty()) {
                warnings.add(
                        reader.getColumn() + " has labels that differ only in letter case, and they stay separate: "
                                + Text.listed(variants));
            }
        });
    }

    private void rejectInput(Column column, String message) {
        errors.add(message);
        invalidInputs.add(formatArgument(column));
    }

    private boolean isUnnamed(Column column) {
        return column.name().isEmpty() && columns.hasNames();
    }

    private static boolean matchesMostly(ColumnReader reader, Pattern pattern) {
        List<String> names = reader.getCategories().map(Categories::getNames).orElse(List.of());
        List<String> examined = names.subList(0, Math.min(names.size(), MAX_EXAMINED_VALUES));
        return examined.stream().filter(pattern.asMatchPredicate()).count() > examined.size() / 2;
    }

    private static String describe(ColumnReader reader) {
        return reader.getCategories().stream()
                .flatMap(categories -> categories.getNames().stream())
                .findFirst()
                .map(first -> reader.getColumn() + ", which starts with " + Row.quote(first) + ",")
                .orElse(reader.getColumn().toString());
    }
}
