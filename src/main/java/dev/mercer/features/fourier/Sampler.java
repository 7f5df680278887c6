package dev.mercer.features.fourier;

import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.spectrum.RadialDistribution;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.kernel.spectrum.Spectrum.Factor;
import dev.mercer.kernel.spectrum.Spectrum.Run;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.List;

/** The constructions of a dense matrix of frequencies. Under each, the mean of cos ω·δ over the rows is unbiased. */
public enum Sampler {
    /** Each frequency on its own. */
    INDEPENDENT,
    /** Haar-orthogonal directions and stratified radii, for radial laws. */
    ORTHOGONAL,
    /** Directions that {@link RepelledDirectionSampler} has spread and stratified radii, for radial laws. */
    REPELLED,
    /** A {@link Lattice} through inverse CDFs. */
    LATTICE,
    /** For each term of the kernel, whichever of the others has measured best. */
    AUTOMATIC;

    /** Puts a frequency in each row of {@code omega}, which holds zeros. */
    public void draw(Spectrum spectrum, MatrixView omega, RandomStream random) {
        int first = 0;
        for (Run run : spectrum.runs(omega.rows(), random)) {
            Sampler sampler = this == AUTOMATIC ? bestFor(run) : this;
            sampler.drawRun(run.factors(), omega.rowRange(first, first + run.count()), random);
            first += run.count();
        }
    }

    /** Many lattice points in few dimensions resolve distant pairs too, which repulsion leaves to chance. */
    private static Sampler bestFor(Run run) {
        Factor factor = run.factors().get(0);
        int d = factor.axes().dimension();
        boolean crowded = (d == 2 || d == 3) && run.count() >= 128;
        return run.factors().size() == 1 && factor.isRadial() && !crowded ? REPELLED : LATTICE;
    }

    private void drawRun(List<Factor> factors, MatrixView omega, RandomStream random) {
        if (this == LATTICE) {
            drawFromLattice(factors, omega, random);
            return;
        }
        for (int f = 0; f < factors.size(); f++) {
            Factor factor = factors.get(f);
            if (factor.isRadial()) {
                factor.axes().addFrequencies(radial(factor, omega.rows(), f > 0, random), omega);
            } else {
                addFromCube(List.of(factor), uniform(omega.rows(), cubeDimension(factor), random), omega);
            }
        }
    }

    /** ω and −ω give the same estimate, so the points fill half of the cube, twice as densely, and signs come last. */
    private static void drawFromLattice(List<Factor> factors, MatrixView omega, RandomStream random) {
        int dimension = factors.stream().mapToInt(Sampler::cubeDimension).sum();
        MatrixView points = Lattice.points(omega.rows(), dimension, random);
        points.columnRange(dimension - 1, dimension).scale(0.5);
        addFromCube(factors, points, omega);
        for (int j = 0; j < omega.rows(); j++) {
            omega.scaleRow(j, 2 * random.below(2) - 1);
        }
    }

    private MatrixView radial(Factor factor, int count, boolean rotated, RandomStream random) {
        MatrixView standard = MatrixView.zeros(count, factor.axes().dimension());
        RadialDistribution radius = factor.law().radius(standard.columns());
        double[] radii = new double[count];
        if (this == INDEPENDENT) {
            Arrays.setAll(radii, j -> radius.quantile(random.uniform()));
            Directions.independent(standard, random);
        } else {
            radii = radius.stratified(count, rotated, random);
            if (this == ORTHOGONAL) {
                Directions.orthogonal(standard, random);
            } else {
                RepelledDirectionSampler.draw(standard, radii, random);
            }
        }
        for (int j = 0; j < count; j++) {
            standard.scaleRow(j, radii[j]);
        }
        return standard;
    }

    private static void addFromCube(List<Factor> factors, MatrixView points, MatrixView omega) {
        int first = 0;
        for (Factor factor : factors) {
            int end = first + cubeDimension(factor);
            factor.axes().addFrequencies(factor.law().fromCube(points.columnRange(first, end)), omega);
            first = end;
        }
    }

    private static int cubeDimension(Factor factor) {
        return factor.law().cubeDimension(factor.axes().dimension());
    }

    private static MatrixView uniform(int count, int dimension, RandomStream random) {
        MatrixView points = MatrixView.zeros(count, dimension);
        Arrays.setAll(points.array(), p -> random.uniform());
        return points;
    }
}
