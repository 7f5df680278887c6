package dev.mercer.bench.suite;

/** A model's test loss, and the seconds of its tuning run or of LightGBM's early-stopping fit. */
record FitResult(double loss, double seconds) {}
