package dev.mercer.cli.score;

/** The total weight, the mean and the scatter Σ w(y − mean)² of some values, updated without cancellation. */
final class WeightedMoments {
    double weight;
    double mean;
    double scatter;

    /** Adds a value of positive weight. */
    void addValue(double value, double valueWeight) {
        double difference = value - mean;
        double fraction = valueWeight / (weight + valueWeight);
        scatter += weight * fraction * difference * difference;
        mean += fraction * difference;
        weight += valueWeight;
    }
}
