package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.model.Loss;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of {@code fit} that replace the squared loss of a regression. */
final class LossOptions {
    @Option(
            names = "--quantile",
            paramLabel = "LEVEL",
            description = "Predict this quantile of the target, such as 0.9, and not its mean.")
    Optional<Double> quantileLevel = Optional.empty();

    @Option(names = "--huber", description = "Limit the influence of outliers among the targets.")
    boolean huber;

    @Option(
            names = "--huber-threshold",
            paramLabel = "T",
            description = "As --huber, with errors above T counted linearly."
                    + " Default: the 0.9 quantile of a small model's absolute errors.")
    Optional<Double> huberThreshold = Optional.empty();

    /** Rejects conflicting options and values out of range, before any file is read. */
    void checkOptions(CommandLine command, boolean classify) {
        if (quantileLevel.isPresent() && isHuber()) {
            throw new ParameterException(
                    command, "--quantile and " + getHuberOptionName() + " select different losses; pass one of them");
        }
        if (classify && isSpecified()) {
            throw new ParameterException(
                    command, getOptionName() + " applies to regression, and conflicts with --classify");
        }
        try {
            createExplicitLoss();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command, getOptionName() + ": " + e.getMessage(), e);
        }
    }

    /** Returns the loss that the options select; empty for the tuner's default. */
    Optional<Loss> createLoss(Examples examples) {
        if (!isSpecified()) {
            return Optional.empty();
        }
        if (examples.classifies()) {
            throw new IllegalArgumentException(getOptionName() + " requires a numeric target, but '"
                    + examples.schema().target().orElseThrow() + "' holds classes");
        }
        return createExplicitLoss().or(() -> Optional.of(Loss.huber(HuberThreshold.estimateThreshold(examples))));
    }

    private Optional<Loss> createExplicitLoss() {
        return quantileLevel.map(Loss::quantile).or(() -> huberThreshold.map(Loss::huber));
    }

    private boolean isHuber() {
        return huber || huberThreshold.isPresent();
    }

    private boolean isSpecified() {
        return quantileLevel.isPresent() || isHuber();
    }

    private String getOptionName() {
        return quantileLevel.isPresent() ? "--quantile" : getHuberOptionName();
    }

    private String getHuberOptionName() {
        return huberThreshold.isPresent() ? "--huber-threshold" : "--huber";
    }
}
