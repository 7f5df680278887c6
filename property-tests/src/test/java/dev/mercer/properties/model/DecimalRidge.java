package dev.mercer.properties.model;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Kernel ridge regression under (x·y + offset)^degree, by Gauss-Jordan elimination in 120-digit arithmetic. */
record DecimalRidge(int degree, double offset, double penalty, Intercept intercept) {
    private static final MathContext CONTEXT = new MathContext(120);

    static DecimalRidge linear(double penalty, Intercept intercept) {
        return new DecimalRidge(1, 0, penalty, intercept);
    }

    double[] predict(Matrix x, double[] y, Matrix queries) {
        double[] weights = new double[y.length];
        Arrays.fill(weights, 1);
        return predict(x, y, weights, queries);
    }

    /** Solves (K + λD⁻¹)α + b·1 = y, with a last equation that defines the intercept b. */
    double[] predict(Matrix x, double[] y, double[] weights, Matrix queries) {
        int n = y.length;
        BigDecimal[][] a = new BigDecimal[n + 1][n + 2];
        Arrays.fill(a[n], BigDecimal.ZERO);
        for (int i = 0; i < n; i++) {
            BigDecimal w = new BigDecimal(weights[i]);
            for (int j = 0; j < n; j++) {
                a[i][j] = evaluateKernel(x.row(i), x.row(j));
            }
            a[i][i] = a[i][i].add(new BigDecimal(penalty).divide(w, CONTEXT));
            a[i][n] = BigDecimal.ONE;
            a[i][n + 1] = new BigDecimal(y[i]);
            switch (intercept) {
                case FITTED -> a[n][i] = BigDecimal.ONE;
                case NONE -> a[n][n] = BigDecimal.ONE;
                case MEAN -> {
                    a[n][n] = a[n][n].add(w);
                    a[n][n + 1] = a[n][n + 1].add(w.multiply(a[i][n + 1]));
                }
            }
        }
        BigDecimal[] solution = solve(a);
        double[] predictions = new double[queries.rows()];
        Arrays.setAll(
                predictions,
                q -> IntStream.range(0, n)
                        .mapToObj(i -> solution[i].multiply(evaluateKernel(x.row(i), queries.row(q))))
                        .reduce(solution[n], BigDecimal::add)
                        .doubleValue());
        return predictions;
    }

    /** The weighted mean squared error of refitting without each row. */
    double leaveOneOut(Matrix x, double[] y, double[] weights) {
        double loss = 0;
        for (int i = 0; i < y.length; i++) {
            int omitted = i;
            int[] rest = IntStream.range(0, y.length).filter(k -> k != omitted).toArray();
            double error =
                    y[i] - predict(x.selectRows(rest), select(y, rest), select(weights, rest), x.rowRange(i, i + 1))[0];
            loss += weights[i] * error * error;
        }
        return loss / Arrays.stream(weights).sum();
    }

    private static double[] select(double[] values, int[] indices) {
        return Arrays.stream(indices).mapToDouble(i -> values[i]).toArray();
    }

    private BigDecimal evaluateKernel(double[] x, double[] y) {
        BigDecimal sum = new BigDecimal(offset);
        for (int j = 0; j < x.length; j++) {
            sum = sum.add(new BigDecimal(x[j]).multiply(new BigDecimal(y[j])));
        }
        return sum.pow(degree, CONTEXT);
    }

    private static BigDecimal[] solve(BigDecimal[][] a) {
        int n = a.length;
        for (int j = 0; j < n; j++) {
            for (int i = 0; i < n; i++) {
                BigDecimal factor = a[i][j].divide(a[j][j], CONTEXT);
                for (int k = j; k <= n && i != j; k++) {
                    a[i][k] = a[i][k].subtract(factor.multiply(a[j][k]), CONTEXT);
                }
            }
        }
        return IntStream.range(0, n)
                .mapToObj(i -> a[i][n].divide(a[i][i], CONTEXT))
                .toArray(BigDecimal[]::new);
    }
}
