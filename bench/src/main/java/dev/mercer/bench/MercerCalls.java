package dev.mercer.bench;

import dev.mercer.evaluation.KernelError;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.Scaling;
import dev.mercer.io.ModelFile;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.ExactNeighbours;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Each operation through Mercer's public API, with default settings. */
final class MercerCalls {
    private static final int COMPONENTS = 5;
    private static final double[] PENALTIES =
            DoubleStream.iterate(1e-6, penalty -> 10 * penalty).limit(10).toArray();

    private final Work work;
    private final Matrix x;
    private final double[] y;

    private MercerCalls(Work work) {
        this.work = work;
        this.x = work.rows();
        this.y = Work.targets(x);
    }

    static Call prepare(Work work) {
        MercerCalls calls = new MercerCalls(work);
        return work.precision() == Precision.FLOAT32 ? calls.prepareFloatCall() : calls.call();
    }

    private Call prepareFloatCall() {
        FloatMatrix rows = x.toFloat();
        return switch (work.operation()) {
            case GEMM -> {
                FloatMatrix b = Work.normal(work.d(), work.r(), 2).toFloat();
                FloatMatrix out = FloatMatrix.zeros(work.n(), work.r());
                yield sink -> Gemm.multiply(rows, b, out);
            }
            case FOURIER_TRANSFORM, NYSTROM_TRANSFORM -> Call.on(work.map(), map -> map.transform(rows));
            case FOURIER_INTO -> {
                FeatureMap map = work.map();
                FloatMatrix out = FloatMatrix.zeros(work.n(), work.r());
                yield sink -> map.transform(rows, out);
            }
            case FOURIER_RIDGE, NYSTROM_RIDGE ->
                Call.on(Ridge.of(work.spec(), Work.PENALTY), ridge -> ridge.fit(rows, y));
            case FOURIER_PREDICT, NYSTROM_PREDICT -> Call.on(work.model(), model -> model.predict(rows));
            case FOURIER_ROW, NYSTROM_ROW, REFINED_ROW -> Call.cycling(rows.toArray(), work.model()::predict);
            case CLASSIFY ->
                Call.on(ridge().fitClassifier(work.training(), labels(work.training())), model -> model.predict(rows));
            case PCA_TRANSFORM ->
                Call.on(KernelPca.of(work.map(), COMPONENTS).fit(work.training()), map -> map.transform(rows));
            default -> throw new IllegalArgumentException(work.operation() + " has no float32 call");
        };
    }

    private Call call() {
        int r = work.r();
        return switch (work.operation()) {
            case GEMM -> {
                Matrix b = Work.normal(work.d(), r, 2);
                Matrix out = Matrix.zeros(work.n(), r);
                yield sink -> Gemm.multiply(x, b, out);
            }
            case JACOBI -> Call.on(work.kernel().gram(x), SymmetricEigen::jacobi);
            case EIGEN -> Call.on(work.kernel().gram(x), SymmetricEigen::of);
            case SYMMETRIC_PSEUDOINVERSE -> Call.on(work.kernel().gram(x), Matrix::pseudoinverse);
            case PSEUDOINVERSE -> Call.on(x, Matrix::pseudoinverse);
            case GAUSSIAN_GRAM -> gram(work.kernel());
            case LAPLACIAN_GRAM -> gram(Kernel.laplacian(work.d()));
            case MATERN_GRAM -> gram(Kernel.matern52(Math.sqrt(work.d())));
            case POLYNOMIAL_GRAM -> gram(Kernel.polynomial(3, 1.0 / work.d(), 1));
            case STANDARDIZE -> Call.on(x, rows -> Scaling.fit(rows).transform(rows));

            case FOURIER_FIT, NYSTROM_FIT -> fit(work.spec());
            case FOURIER_INDEPENDENT_FIT -> fit(fourier(Frequencies.independent()));
            case FOURIER_ORTHOGONAL_FIT -> fit(fourier(Frequencies.orthogonal()));
            case FOURIER_LATTICE_FIT -> fit(fourier(Frequencies.quasiMonteCarlo()));
            case FOURIER_LEVERAGE_FIT -> fit(fourier(Frequencies.leverage(Work.PENALTY)));
            case NYSTROM_UNIFORM_FIT -> fit(nystrom(Landmarks.uniform(r)));
            case NYSTROM_EIGEN_FIT -> fit(nystrom(Landmarks.uniform(r)).normalization(Normalization.pseudoinverse()));
            case NYSTROM_SEEDED_FIT -> fit(nystrom(Landmarks.kMeansPlusPlus(r)));
            case NYSTROM_KMEANS_FIT -> fit(nystrom(Landmarks.kMeans(r)));
            case NYSTROM_PIVOTED_FIT -> fit(nystrom(Landmarks.pivotedCholesky(r)));
            case NYSTROM_LEVERAGE_FIT -> fit(nystrom(Landmarks.leverage(r)));

            case FOURIER_TRANSFORM, NYSTROM_TRANSFORM -> transform(work.spec());
            case FOURIER_PHASE_TRANSFORM ->
                transform(RandomFourier.of(work.kernel(), r).phase());
            case FOURIER_FASTFOOD_TRANSFORM -> transform(fourier(Frequencies.fastfood()));
            case FOURIER_INTO -> {
                FeatureMap map = work.map();
                Matrix out = Matrix.zeros(work.n(), r);
                yield sink -> map.transform(x, out);
            }
            case FOURIER_RIDGE, NYSTROM_RIDGE -> Call.on(Ridge.of(work.spec(), Work.PENALTY), ridge -> ridge.fit(x, y));
            case FOURIER_PREDICT, NYSTROM_PREDICT -> Call.on(work.model(), model -> model.predict(x));
            case FOURIER_ROW, NYSTROM_ROW, REFINED_ROW -> Call.cycling(x.toArray(), work.model()::predict);

            case RIDGE -> Call.on(ridge(), ridge -> ridge.fit(x, y));
            case CLASSIFIER -> with(labels(x), ridge()::fitClassifier);
            case CLASSIFY ->
                Call.on(ridge().fitClassifier(work.training(), labels(work.training())), model -> model.predict(x));
            case LEAVE_ONE_OUT ->
                Call.on(
                        work.map(),
                        map -> RidgeStatistics.over(map).add(x, y).path().leaveOneOut(x, y, PENALTIES));
            case PCA -> fit(KernelPca.of(work.map(), COMPONENTS));
            case PCA_TRANSFORM -> transform(KernelPca.of(work.map(), COMPONENTS));
            case NEIGHBOURS -> {
                Matrix queries = Work.normal(100, work.d(), 3);
                yield Call.on(work.map(), map -> ExactNeighbours.of(map, x).nearest(queries, COMPONENTS));
            }
            case GRADIENT -> {
                RidgeModel model = work.model();
                yield sink -> IntStream.range(0, x.rows()).forEach(i -> sink.consume(model.gradient(x.row(i))));
            }
            case VARIANCE ->
                Call.on(x, RidgeStatistics.over(work.map()).add(x, y).path().variance(1)::at);
            case KERNEL_ERROR -> Call.on(work.map(), map -> KernelError.of(map, x));

            case EXACT_RIDGE -> with(y, KernelRidge.of(work.kernel(), Work.PENALTY)::fit);
            case EXACT_PCA -> fit(ExactKernelPca.of(work.kernel(), COMPONENTS));
            case NYSTROM_FILE -> Call.on(work.model(), MercerCalls::throughFile);
        };
    }

    private <T> Call with(T argument, BiFunction<Matrix, T, Object> function) {
        return sink -> sink.consume(function.apply(x, argument));
    }

    private Call gram(Kernel kernel) {
        return with(Work.normal(work.r(), work.d(), 2), kernel::gram);
    }

    private Call fit(FeatureSpec spec) {
        return Call.on(x, spec::fit);
    }

    private Call transform(FeatureSpec spec) {
        return Call.on(x, spec.fit(work.training())::transform);
    }

    private RandomFourier fourier(Frequencies frequencies) {
        return RandomFourier.of(work.kernel(), work.r()).frequencies(frequencies);
    }

    private Nystrom nystrom(Landmarks landmarks) {
        return Nystrom.of(work.kernel(), landmarks);
    }

    private Ridge ridge() {
        return Ridge.of(work.map(), Work.PENALTY);
    }

    private static int[] labels(Matrix rows) {
        return IntStream.range(0, rows.rows()).map(i -> i % 3).toArray();
    }

    private static RidgeModel throughFile(RidgeModel model) {
        try {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ModelFile.write(model, file);
            return ModelFile.read(new ByteArrayInputStream(file.toByteArray()), RidgeModel.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
