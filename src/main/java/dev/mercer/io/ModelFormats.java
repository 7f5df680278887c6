package dev.mercer.io;

import static dev.mercer.io.MapFormats.inner;
import static dev.mercer.io.MapFormats.range;
import static dev.mercer.io.MapFormats.writeInner;
import static dev.mercer.io.MapFormats.writeRange;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Predictor;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.util.Optional;

/** As {@link MapFormats}, for models and statistics. */
final class ModelFormats {
    private ModelFormats() {}

    static void write(Section out, RidgeModel model) {
        writeInner(out, model.map());
        writeWeights(out, model);
        writeMetadata(out, model.metadata());
    }

    static RidgeModel ridge(Section in) {
        return RidgeModel.of(inner(in), in.vector("weights"), in.number("intercept"), range(in), readMetadata(in));
    }

    static void write(Section out, KernelRidgeModel model) {
        KernelFormat.write(out, model.kernel());
        out.put("points", model.points());
        writeWeights(out, model);
        writeMetadata(out, model.metadata());
    }

    static KernelRidgeModel kernelRidge(Section in) {
        Matrix points = in.matrix("points");
        return KernelRidgeModel.of(
                KernelFormat.read(in, points),
                points,
                in.vector("weights"),
                in.number("intercept"),
                range(in),
                readMetadata(in));
    }

    static void write(Section out, MultiRidgeModel model) {
        writeInner(out, model.map());
        out.put("weights", model.weights());
        out.put("intercepts", model.intercepts());
        writeRange(out, model.range());
        writeMetadata(out, model.metadata());
    }

    static MultiRidgeModel multiRidge(Section in) {
        return MultiRidgeModel.of(
                inner(in), in.matrix("weights"), in.vector("intercepts"), range(in), readMetadata(in));
    }

    static void write(Section out, RidgeClassifier classifier) {
        write(out, classifier.scores());
        out.put("classes", classifier.classes());
        if (classifier.loss().kind() != Loss.Kind.SQUARED) {
            out.put("loss", classifier.loss().kind().name());
        }
    }

    static RidgeClassifier classifier(Section in) {
        Loss loss = in.has("loss") ? in.parsed("loss", "SQUARED or LOGISTIC", ModelFormats::parseLoss) : Loss.squared();
        return RidgeClassifier.of(multiRidge(in), in.integers("classes"), loss);
    }

    private static Loss parseLoss(String name) {
        return switch (name) {
            case "SQUARED" -> Loss.squared();
            case "LOGISTIC" -> Loss.logistic();
            default -> throw new IllegalArgumentException("unknown classifier loss " + name);
        };
    }

    static void write(Section out, RidgeStatistics statistics) {
        writeInner(out, statistics.map());
        writeMoments(out, statistics.weight(), statistics.origin(), statistics.offset(), statistics.scatter());
        statistics.range().ifPresent(range -> {
            out.put("count", statistics.count());
            writeRange(out, range);
        });
        Matrix histogram = statistics.histogram();
        if (histogram.rows() > 0) {
            out.put("bins", histogram.rows());
            out.put("histogram", histogram);
        }
    }

    static RidgeStatistics ridgeStatistics(Section in) {
        FeatureMap map = inner(in);
        Matrix scatter = scatter(in);
        double weight = in.number("weight");
        if (weight == 0) {
            return RidgeStatistics.over(map, scatter.rows() - map.outputs());
        }
        double count = in.number("count");
        double[] origin = in.vector("origin");
        double[] offset = in.vector("offset");
        if (!in.has("bins")) {
            return RidgeStatistics.of(map, count, weight, origin, offset, scatter, range(in));
        }
        Matrix histogram = in.matrix("histogram");
        Checks.requireSize("the histogram", histogram.rows(), in.count("bins"), "rows");
        return RidgeStatistics.of(map, count, weight, origin, offset, scatter, range(in), histogram);
    }

    static void write(Section out, KernelPcaStatistics statistics) {
        writeInner(out, statistics.map());
        writeMoments(out, statistics.weight(), statistics.origin(), statistics.offset(), statistics.scatter());
    }

    static KernelPcaStatistics pcaStatistics(Section in) {
        FeatureMap map = inner(in);
        Matrix scatter = scatter(in);
        Checks.requireSize("the scatter", scatter.rows(), map.outputs(), "rows");
        double weight = in.number("weight");
        return weight == 0
                ? KernelPcaStatistics.over(map)
                : KernelPcaStatistics.of(map, weight, in.vector("origin"), in.vector("offset"), scatter);
    }

    private static void writeMetadata(Section out, Optional<FitMetadata> metadata) {
        metadata.ifPresent(fit -> {
            out.put("fit.loss", fit.loss().kind().name());
            out.put("fit.loss.parameter", fit.loss().parameter());
            if (!fit.scoringLoss().equals(fit.loss())) {
                out.put("fit.scoring.parameter", fit.scoringLoss().parameter());
            }
            out.put("fit.penalty", fit.penalty());
            out.put("fit.intercept", fit.intercept().name());
            out.put("fit.deviation", fit.targetDeviation());
        });
    }

    private static Optional<FitMetadata> readMetadata(Section in) {
        if (!in.has("fit.loss")) {
            return Optional.empty();
        }
        Loss.Kind kind = in.parsed("fit.loss", "SQUARED, HUBER, QUANTILE or LOGISTIC", Loss.Kind::valueOf);
        Loss loss = createLoss(kind, in.number("fit.loss.parameter"));
        Loss scoringLoss =
                in.has("fit.scoring.parameter") ? createLoss(kind, in.number("fit.scoring.parameter")) : loss;
        Intercept intercept = in.parsed("fit.intercept", "MEAN, FITTED or NONE", Intercept::valueOf);
        return Optional.of(
                new FitMetadata(loss, in.number("fit.penalty"), intercept, in.number("fit.deviation"), scoringLoss));
    }

    private static Loss createLoss(Loss.Kind kind, double parameter) {
        return switch (kind) {
            case SQUARED -> Loss.squared();
            case HUBER -> Loss.huber(parameter);
            case QUANTILE -> Loss.quantile(parameter);
            case LOGISTIC -> Loss.logistic();
        };
    }

    private static void writeWeights(Section out, Predictor model) {
        out.put("weights", model.weights());
        out.put("intercept", model.intercept());
        writeRange(out, model.range());
    }

    /** Statistics of no rows keep their scatter of zeros, so that a small file cannot ask for a large one. */
    private static void writeMoments(Section out, double weight, double[] origin, double[] offset, Matrix scatter) {
        out.put("weight", weight);
        out.put("scatter", scatter);
        if (weight > 0) {
            out.put("origin", origin);
            out.put("offset", offset);
        }
    }

    private static Matrix scatter(Section in) {
        Matrix scatter = in.matrix("scatter");
        Checks.requireSize("the scatter", scatter.columns(), scatter.rows(), "columns");
        return scatter;
    }
}
