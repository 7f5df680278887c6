package dev.mercer.features;

import dev.mercer.features.fourier.HadamardSampler;
import dev.mercer.features.fourier.Sampler;
import dev.mercer.internal.Checks;
import java.util.function.Function;

/**
 * How a {@link RandomFourier} map draws its frequencies from the kernel's spectrum. Immutable.
 *
 * <p>Some constructions need a <em>radial</em> kernel: a Gaussian or Matérn one, with any amplitude, length scales,
 * matrix Λ or column subset, or a sum or product of such kernels. With any other kernel they are refused.
 */
public final class Frequencies {
    private final String name;
    private final boolean radialOnly;
    private final Function<FourierFit, FourierMap> construction;

    private Frequencies(String name, boolean radialOnly, Function<FourierFit, FourierMap> construction) {
        this.name = name;
        this.radialOnly = radialOnly;
        this.construction = construction;
    }

    /**
     * The default, for any stationary kernel: each term of a sum gets {@link #repelled()} frequencies or {@link
     * #quasiMonteCarlo()} ones, whichever has measured better on its kind of kernel and its number of columns.
     */
    public static Frequencies automatic() {
        return new Frequencies("automatic()", false, fit -> fit.dense(Sampler.AUTOMATIC));
    }

    /** Each frequency on its own (Rahimi and Recht 2007), for any stationary kernel. */
    public static Frequencies independent() {
        return new Frequencies("independent()", false, fit -> fit.dense(Sampler.INDEPENDENT));
    }

    /**
     * Haar-orthogonal directions in blocks of d (Yu et al. 2016), for a radial kernel. The radii are stratified: one from
     * each interval of equal probability under the kernel's radial law. Unbiased.
     */
    public static Frequencies orthogonal() {
        return new Frequencies("orthogonal()", true, fit -> fit.dense(Sampler.ORTHOGONAL));
    }

    /**
     * The radii of {@link #orthogonal()}, with directions that are pushed apart by descent on the mean squared error of
     * the kernel's estimate. For a radial kernel. Each direction stays uniform, so it is unbiased.
     */
    public static Frequencies repelled() {
        return new Frequencies("repelled()", true, fit -> fit.dense(Sampler.REPELLED));
    }

    /**
     * Points of low discrepancy through inverse CDFs (Avron et al. 2016), for any stationary kernel, any d and any r. The
     * points are a rank-1 lattice, whose random shift makes the estimate unbiased.
     */
    public static Frequencies quasiMonteCarlo() {
        return new Frequencies("quasiMonteCarlo()", false, fit -> fit.dense(Sampler.LATTICE));
    }

    /**
     * Blocks S·H·G·Π·H·B (Le, Sarlós and Smola 2013), for a radial kernel: O(r log d) time a row and O(r) memory, with d
     * padded to a power of two. A matrix Λ adds O(d²) to both. Unbiased, but noisier than independent frequencies.
     */
    public static Frequencies fastfood() {
        return new Frequencies("fastfood()", true, fit -> fit.structured(HadamardSampler.FASTFOOD));
    }

    /**
     * SORF: blocks S·H·D₃·H·D₂·H·D₁ (Yu et al. 2016), for a radial kernel. It costs about what {@link #fastfood()} does,
     * and on wide rows is as accurate as {@link #orthogonal()}. Narrow blocks are biased, so d is padded to a power of two
     * of at least 64, and blocks narrower than 256 get a fourth factor H·D.
     */
    public static Frequencies structuredOrthogonal() {
        return new Frequencies("structuredOrthogonal()", true, fit -> fit.structured(HadamardSampler.SORF));
    }

    /**
     * Draws four times as many frequencies, keeps them in proportion to their ridge leverage on at most 1,024 of the
     * training rows, and weights them so that the estimate stays unbiased (Li et al. 2019). For any stationary kernel. It
     * aims at the loss of ridge regression, not at the kernel's error, and ‖z‖² is κ(0) only on average.
     *
     * @param lambda the penalty λ of the ridge regression on all training rows, above 0
     */
    public static Frequencies leverage(double lambda) {
        Checks.positive("the penalty λ", lambda);
        return new Frequencies("leverage(" + lambda + ")", false, fit -> fit.weighted(lambda));
    }

    FourierMap draw(FourierFit fit) {
        if (radialOnly && !fit.spectrum().isRadial()) {
            throw new IllegalArgumentException(name + " needs a radial kernel, which a Laplacian or Cauchy one is not;"
                    + " use Frequencies.quasiMonteCarlo() or independent(), which suit any stationary kernel");
        }
        return construction.apply(fit);
    }

    @Override
    public String toString() {
        return name;
    }
}
