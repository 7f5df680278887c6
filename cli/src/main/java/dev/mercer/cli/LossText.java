package dev.mercer.cli;

import dev.mercer.cli.output.Text;
import dev.mercer.model.Loss;
import java.util.Locale;
import java.util.Map;

/** A loss in a command's summary. */
final class LossText {
    private LossText() {}

    /** Returns a noun phrase, such as "the squared loss". */
    static String describeLoss(Loss loss) {
        return switch (loss.kind()) {
            case SQUARED -> "the squared loss";
            case LOGISTIC -> "the logistic loss";
            case HUBER -> "the Huber loss with a threshold of " + Text.exactly(loss.parameter());
            case QUANTILE -> "the pinball loss at level " + Text.exactly(loss.parameter());
        };
    }

    /** Adds the JSON fields of the loss and its parameter. */
    static void addFacts(Map<String, Object> facts, Loss loss) {
        facts.put("loss", loss.kind().name().toLowerCase(Locale.ROOT));
        if (loss.kind() == Loss.Kind.QUANTILE) {
            facts.put("quantileLevel", loss.parameter());
        } else if (loss.kind() == Loss.Kind.HUBER) {
            facts.put("huberThreshold", loss.parameter());
        }
    }
}
