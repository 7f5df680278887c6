package dev.mercer.simd;

import static dev.mercer.simd.Simd.OPS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** cos, sin and exp against their Taylor series in 34 digits. */
class ElementaryFunctionsTest {
    private static final MathContext DIGITS = MathContext.DECIMAL128;
    private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-28");
    /** Machin's formula, so that the check shares no constant with the coefficients. */
    private static final BigDecimal PI = arctanOfInverse(5)
            .multiply(BigDecimal.valueOf(16))
            .subtract(arctanOfInverse(239).multiply(BigDecimal.valueOf(4)));

    private final SplittableRandom random = new SplittableRandom(3);

    @Test
    void cosAndSinAreWithin1e15() {
        double[] t = join(
                random.doubles(1500, -2, 2),
                random.doubles(200, -1e6, 1e6),
                random.doubles(100, -0x1p51, 0x1p51),
                IntStream.rangeClosed(-16, 16)
                        .mapToDouble(i -> i / 4.0)
                        .flatMap(x -> DoubleStream.of(x - 0x1p-50, x, x + 0x1p-50)));
        double[] cos = new double[t.length];
        double[] sin = new double[t.length];
        OPS.cosPi(t.length, 1, t, 0, cos, 0);
        OPS.sinPi(t.length, 1, t, 0, sin, 0);
        for (int i = 0; i < t.length; i++) {
            // The remainder is exact.
            BigDecimal angle = new BigDecimal(Math.IEEEremainder(t[i], 2)).multiply(PI, DIGITS);
            BigDecimal minusSquare = angle.pow(2, DIGITS).negate();
            assertTrue(error(series(BigDecimal.ONE, 0, minusSquare, 2), cos[i], 1e-15) <= 1, "cos at " + t[i]);
            assertTrue(error(series(angle, 1, minusSquare, 2), sin[i], 1e-15) <= 1, "sin at " + t[i]);
        }
    }

    @Test
    void expIsWithinThreeUlpsDownToUnderflow() {
        double[] s = join(
                random.doubles(600, 0, 2),
                random.doubles(600, 0, 708),
                random.doubles(300, 708, 747),
                // Where the reduced argument is largest.
                IntStream.range(0, 154).mapToDouble(k -> (7 * k + 0.5) * StrictMath.log(2)),
                DoubleStream.of(0, 1e-17, 745.13, 745.14, 746));
        double[] exp = s.clone();
        OPS.expNegativeAbs(s.length, 0, exp, 0);
        for (int i = 0; i < s.length; i++) {
            BigDecimal reduced = new BigDecimal(-s[i] / 1024, DIGITS);
            BigDecimal exact = series(BigDecimal.ONE, 0, reduced, 1).pow(1024, DIGITS);
            assertTrue(error(exact, exp[i], Math.ulp(exact.doubleValue())) <= 3, "exp at " + -s[i]);
        }
    }

    @Test
    void expIsOneAtZeroAndZeroPastUnderflow() {
        double[] v = {2, 748, -744, 1e300, Double.POSITIVE_INFINITY, 2, 2, 2, 1e4};
        OPS.expNegativeAbs(v.length, -2, v, 0);
        assertArrayEquals(new double[] {1, 0, 0, 0, 0, 1, 1, 1, 0}, v);
    }

    @Test
    void theCoefficientsAreTheGeneratorsOutput() throws ReflectiveOperationException {
        assertCoefficients("COS", CoefficientGenerator.cosine(16), 1);
        assertCoefficients("SIN", CoefficientGenerator.sine(15), 1);
        assertCoefficients("EXP", CoefficientGenerator.exponential(11), PolynomialCoefficients.EXP_UNSCALE);
    }

    private static void assertCoefficients(String name, double[] generated, double scale)
            throws ReflectiveOperationException {
        for (int i = 0; i < generated.length; i++) {
            double stored =
                    PolynomialCoefficients.class.getDeclaredField(name + i).getDouble(null);
            assertEquals(generated[i] * scale, stored, name + i);
        }
        assertThrows(
                NoSuchFieldException.class,
                () -> PolynomialCoefficients.class.getDeclaredField(name + generated.length));
    }

    /** The sum of terms xⁿ/n! from the first, of degree n; each next one gains {@code step} degrees and the factor. */
    private static BigDecimal series(BigDecimal first, int n, BigDecimal factor, int step) {
        BigDecimal sum = BigDecimal.ZERO;
        for (BigDecimal term = first; term.abs().compareTo(NEGLIGIBLE) > 0; n += step) {
            sum = sum.add(term, DIGITS);
            long divisor = step == 1 ? n + 1L : (n + 1L) * (n + 2L);
            term = term.multiply(factor, DIGITS).divide(BigDecimal.valueOf(divisor), DIGITS);
        }
        return sum;
    }

    private static BigDecimal arctanOfInverse(int x) {
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = 1; n < 50; n += 2) {
            BigDecimal divisor = BigDecimal.valueOf(x).pow(n).multiply(BigDecimal.valueOf(n % 4 == 1 ? n : -n));
            sum = sum.add(BigDecimal.ONE.divide(divisor, DIGITS));
        }
        return sum;
    }

    private static double error(BigDecimal exact, double computed, double unit) {
        return exact.subtract(new BigDecimal(computed))
                .abs()
                .divide(new BigDecimal(unit), DIGITS)
                .doubleValue();
    }

    private static double[] join(DoubleStream... parts) {
        return Stream.of(parts).flatMapToDouble(part -> part).toArray();
    }
}
