package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import java.util.Locale;
import java.util.Random;

/**
 * Generated stock orders and their execution costs, in basis points: half the spread, plus an impact that grows as the
 * square root of the size and is greatest near the open and the close, plus noise.
 */
final class Orders {
    /** The standard deviation of the noise, and so the least RMSE that a model can expect. */
    static final double NOISE = 1;

    private static final double OPEN = 9.5;
    private static final double CLOSE = 16;

    private Orders() {}

    /** {@link Random}'s algorithms are specified, so a seed gives the same orders on every JDK. */
    static Examples generate(int count, long seed) {
        Random random = new Random(seed);
        double[][] orders = new double[count][];
        double[] costs = new double[count];
        for (int i = 0; i < count; i++) {
            double percentOfDailyVolume = logUniform(random, 0.1, 5);
            double spread = logUniform(random, 2, 20);
            double dailyVolatility = logUniform(random, 80, 300);
            double hour = OPEN + (CLOSE - OPEN) * random.nextDouble();
            double fromMidday = (2 * hour - OPEN - CLOSE) / (CLOSE - OPEN);
            double impact = dailyVolatility * Math.sqrt(percentOfDailyVolume / 100) * (0.5 + fromMidday * fromMidday);
            orders[i] = new double[] {percentOfDailyVolume, spread, dailyVolatility, hour};
            costs[i] = spread / 2 + impact + NOISE * random.nextGaussian();
        }
        String description = String.format(
                Locale.ROOT,
                "%,d generated orders: predicting execution cost from size, spread, volatility and time of day.%n"
                        + "Costs are in basis points, and noise alone gives an RMSE of about %.0f.",
                count,
                NOISE);
        Schema schema = Schema.of("size", "spread", "volatility", "hour").withTarget("cost");
        return new Examples(description, schema, Matrix.of(orders), Matrix.wrap(costs, count, 1));
    }

    private static double logUniform(Random random, double low, double high) {
        return low * StrictMath.pow(high / low, random.nextDouble());
    }
}
