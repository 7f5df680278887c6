package dev.mercer.simd;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.IntFunction;

/**
 * Derives the coefficients in {@link PolynomialCoefficients} and {@link FloatPolynomialCoefficients} by Chebyshev
 * economization of Taylor series, in 60-digit arithmetic. Run it from the project's root to print them:
 *
 * <pre>java src/test/java/dev/mercer/simd/CoefficientGenerator.java</pre>
 */
final class CoefficientGenerator {
    private static final MathContext DIGITS = new MathContext(60);
    private static final int TAYLOR_DEGREE = 41;
    private static final BigDecimal PI =
            new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494");
    private static final BigDecimal HALF = new BigDecimal("0.5");
    /** Just above ½ ln 2, the largest reduced argument of exp. */
    private static final BigDecimal EXP_RADIUS = new BigDecimal("0.3466");

    private CoefficientGenerator() {}

    /** cos πr on |r| ≤ ½, in powers of r². */
    static double[] cosine(int degree) {
        return everyOther(economize(n -> n % 2 == 0 ? sinusoidTerm(n) : BigDecimal.ZERO, HALF, degree), 0);
    }

    /** (sin πr)/r on |r| ≤ ½, in powers of r². */
    static double[] sine(int degree) {
        return everyOther(economize(n -> n % 2 == 1 ? sinusoidTerm(n) : BigDecimal.ZERO, HALF, degree), 1);
    }

    /** eʳ on |r| ≤ ½ ln 2, in powers of r. */
    static double[] exponential(int degree) {
        return economize(CoefficientGenerator::inverseFactorial, EXP_RADIUS, degree);
    }

    public static void main(String[] args) {
        print("COS", cosine(16), false);
        print("SIN", sine(15), false);
        print("EXP", exponential(11), false);
        print("COS", cosine(8), true);
        print("SIN", sine(9), true);
        print("EXP", exponential(6), true);
    }

    /**
     * Lowers the degree one step at a time. Subtracting the multiple of the Chebyshev polynomial Tₙ that cancels cₙuⁿ
     * changes the value by at most |cₙ|/2ⁿ⁻¹ on |u| ≤ 1, the least that any polynomial of lower degree can.
     */
    private static double[] economize(IntFunction<BigDecimal> taylor, BigDecimal radius, int degree) {
        BigDecimal[] c = new BigDecimal[TAYLOR_DEGREE + 1];
        for (int n = 0; n <= TAYLOR_DEGREE; n++) {
            c[n] = taylor.apply(n).multiply(radius.pow(n), DIGITS);
        }
        long[][] chebyshev = chebyshev();
        for (int n = TAYLOR_DEGREE; n > degree; n--) {
            BigDecimal multiple = c[n].divide(BigDecimal.valueOf(chebyshev[n][n]), DIGITS);
            for (int k = 0; k <= n; k++) {
                c[k] = c[k].subtract(multiple.multiply(BigDecimal.valueOf(chebyshev[n][k])), DIGITS);
            }
        }
        double[] rounded = new double[degree + 1];
        for (int n = 0; n <= degree; n++) {
            rounded[n] = Double.parseDouble(c[n].divide(radius.pow(n), DIGITS).toString());
        }
        return rounded;
    }

    /** Tₙ = 2u·Tₙ₋₁ − Tₙ₋₂; entry [n][k] multiplies uᵏ. */
    private static long[][] chebyshev() {
        long[][] t = new long[TAYLOR_DEGREE + 1][TAYLOR_DEGREE + 1];
        t[0][0] = 1;
        t[1][1] = 1;
        for (int n = 2; n <= TAYLOR_DEGREE; n++) {
            for (int k = 0; k <= n; k++) {
                t[n][k] = (k > 0 ? 2 * t[n - 1][k - 1] : 0) - t[n - 2][k];
            }
        }
        return t;
    }

    /** ±πⁿ/n!, the coefficient of rⁿ in cos πr + sin πr. */
    private static BigDecimal sinusoidTerm(int n) {
        BigDecimal term = PI.pow(n, DIGITS).multiply(inverseFactorial(n), DIGITS);
        return n % 4 < 2 ? term : term.negate();
    }

    private static BigDecimal inverseFactorial(int n) {
        return n == 0 ? BigDecimal.ONE : inverseFactorial(n - 1).divide(BigDecimal.valueOf(n), DIGITS);
    }

    private static double[] everyOther(double[] values, int first) {
        double[] kept = new double[(values.length - first + 1) / 2];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = values[first + 2 * i];
        }
        return kept;
    }

    private static void print(String name, double[] coefficients, boolean float32) {
        for (int i = 0; i < coefficients.length; i++) {
            String value =
                    float32 ? Float.toHexString((float) coefficients[i]) + "f" : Double.toHexString(coefficients[i]);
            System.out.println("    static final " + (float32 ? "float " : "double ") + name + i + " = " + value + ";");
        }
    }
}
