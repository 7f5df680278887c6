package dev.mercer.cli.data;

import dev.mercer.cli.output.Text;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Scaling;
import dev.mercer.io.InputField;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds what makes a score mislead: inputs that give the target away, and row numbers. */
public final class Warnings {
    private static final int MIN_ROWS = 20;
    private static final int SAMPLE = 2000;
    /** λ/n. It leaves a residual of about this share in an exact fit, far below {@link #EXACT}. */
    private static final double PENALTY = 1e-10;
    /** A residual that counts as none, in standard deviations of the target. */
    private static final double EXACT = 1e-6;
    /** The least standardized weight of an input that takes part in an exact fit. */
    private static final double INVOLVED = 1e-4;

    private final Examples data;
    /** The input that each column of a row belongs to. */
    private final List<String> owners = new ArrayList<>();

    private Warnings(Examples data) {
        this.data = data;
        for (InputField field : data.schema().fields()) {
            owners.addAll(Collections.nCopies(field.width(), field.name()));
        }
    }

    /** One sentence for each suspect input or group of inputs. */
    public static List<String> aboutInputs(Examples data) {
        List<String> found = new ArrayList<>(data.remarks().warnings());
        if (data.inputs().rows() < MIN_ROWS) {
            return found;
        }
        Warnings warnings = new Warnings(data);
        List<String> leaks = data.classifies() ? warnings.givingTheClass() : warnings.givingTheNumber();
        if (!leaks.isEmpty()) {
            found.add("the target follows exactly from " + Text.listed(leaks)
                    + "; unless known before the target is, leave out with --ignore " + formatArgument(leaks));
        }
        for (int j = 0; j < data.inputs().columns(); j++) {
            if (counts(data.inputs().column(j))) {
                String name = warnings.owners.get(j);
                found.add(name + " counts the rows and may be an id; if so, leave it out with --ignore "
                        + formatArgument(List.of(name)));
            }
        }
        return found;
    }

    /** The inputs of which the target is a linear function, on evenly spaced rows that far outnumber the columns. */
    private List<String> givingTheNumber() {
        int n = data.inputs().rows();
        int d = data.inputs().columns();
        int m = Math.min(n, Math.max(SAMPLE, 4 * d));
        int[] sample = IntStream.range(0, m).map(i -> (int) ((long) i * n / m)).toArray();
        Matrix x = standardized(data.inputs().selectRows(sample));
        double[] y = standardized(data.target().selectRows(sample)).column(0);
        if (Arrays.stream(y).distinct().count() < 2 || m < 2L * d) {
            return List.of();
        }
        RidgeModel line = Ridge.of(IdentityMap.of(d), PENALTY * m).fit(x, y);
        double[] fitted = line.predict(x);
        if (IntStream.range(0, m).anyMatch(i -> Math.abs(fitted[i] - y[i]) > EXACT)) {
            return List.of();
        }
        double[] weights = line.weights();
        return IntStream.range(0, d)
                .filter(j -> Math.abs(weights[j]) > INVOLVED)
                .mapToObj(owners::get)
                .distinct()
                .toList();
    }

    /** The inputs with few values, each of which occurs in one class alone. */
    private List<String> givingTheClass() {
        int[] labels = data.labels();
        return data.schema().inputs().stream()
                .filter(input -> data.schema().classes().size() > 1 && decides(input, labels))
                .toList();
    }

    private boolean decides(String input, int[] labels) {
        int from = owners.indexOf(input);
        int to = owners.lastIndexOf(input);
        Map<Double, Integer> classOf = new HashMap<>();
        for (int i = 0; i < labels.length; i++) {
            double value = 0;
            for (int j = from; j <= to; j++) {
                value += (j - from + 1) * data.inputs().get(i, j);
            }
            Integer earlier = classOf.putIfAbsent(value, labels[i]);
            if ((earlier != null && earlier != labels[i]) || classOf.size() > labels.length / 10) {
                return false;
            }
        }
        return true;
    }

    private static boolean counts(double[] column) {
        return IntStream.range(1, column.length).allMatch(i -> column[i] - column[i - 1] == 1);
    }

    private static Matrix standardized(Matrix x) {
        return Scaling.fit(x).transform(x);
    }

    static String formatArgument(List<String> names) {
        String joined = String.join(",", names);
        return joined.matches("[\\w,.-]+") ? joined : "'" + joined + "'";
    }
}
