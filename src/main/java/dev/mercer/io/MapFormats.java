package dev.mercer.io;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FourierMap;
import dev.mercer.features.HadamardFrequencies;
import dev.mercer.features.InputRange;
import dev.mercer.features.Normalization;
import dev.mercer.features.NystromMap;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Provenance;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.Scaling;
import dev.mercer.features.Whitening;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPcaMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The parts of each feature map: a method that writes them, and beside it one that hands them to the map's factory. */
final class MapFormats {
    /** The first format version that has refined maps. */
    private static final int REFINED_VERSION = 2;

    private MapFormats() {}

    static void write(Section out, NystromMap map) {
        KernelFormat.write(out, map.kernel());
        writeProvenance(out, map.provenance());
        out.put("landmarks", map.landmarks());
        out.put("normalization", map.normalization().method().name());
        out.put("normalization.parameter", map.normalization().parameter());
        out.put("cutoff", map.whitening().cutoff());
        out.put("whitening", map.whitening().matrix());
    }

    static NystromMap nystrom(Section in) {
        Matrix landmarks = in.matrix("landmarks");
        Normalization normalization = new Normalization(
                in.parsed("normalization", "a normalization", Normalization.Method::valueOf),
                in.number("normalization.parameter"));
        Whitening whitening = Whitening.of(normalization, in.number("cutoff"), in.matrix("whitening"));
        return NystromMap.of(KernelFormat.read(in, landmarks), provenance(in), landmarks, whitening);
    }

    static void write(Section out, RefinedMap map) {
        out.archive().raiseVersion(REFINED_VERSION);
        writeProvenance(out, map.provenance());
        double[][] knots = map.piecewiseLinear().knots();
        Matrix values = map.piecewiseLinear().values();
        out.put("counts", Arrays.stream(knots).mapToInt(column -> column.length).toArray());
        out.put("knots", Arrays.stream(knots).flatMapToDouble(Arrays::stream).toArray());
        // A matrix in a file is never empty, so that its size bounds both of its dimensions.
        out.put("values", values.rows() > 0 ? values : Matrix.zeros(1, values.columns()));
        FittedFormat.write(out.child("nystrom"), map.nystrom());
    }

    static RefinedMap readRefined(Section in) {
        if (in.archive().getVersion() < REFINED_VERSION) {
            throw new IllegalArgumentException("it has format version "
                    + in.archive().getVersion() + ", but a RefinedMap requires version " + REFINED_VERSION);
        }
        int[] counts = in.integers("counts");
        double[] allKnots = in.vector("knots");
        if (Arrays.stream(counts).anyMatch(count -> count < 0)
                || Arrays.stream(counts).asLongStream().sum() != allKnots.length) {
            throw new IllegalArgumentException("the array " + in.prefix() + "counts must have values of 0 or more whose"
                    + " sum is " + allKnots.length + ", the length of " + in.prefix() + "knots");
        }
        double[][] knots = new double[counts.length][];
        for (int j = 0, offset = 0; j < counts.length; offset += counts[j++]) {
            knots[j] = Arrays.copyOfRange(allKnots, offset, offset + counts[j]);
        }
        Matrix values = in.matrix("values");
        return RefinedMap.of(
                provenance(in),
                PiecewiseLinear.of(knots, allKnots.length > 0 ? values : values.rowRange(1, values.rows())),
                FittedFormat.read(in.child("nystrom"), NystromMap.class));
    }

    static void write(Section out, FourierMap map) {
        KernelFormat.write(out, map.kernel());
        writeProvenance(out, map.provenance());
        out.put("centre", map.centre());
        out.put("phases", map.phases());
        List<HadamardFrequencies> terms = map.structure();
        if (terms.isEmpty()) {
            out.put("form", map.weights().isPresent() ? "weighted" : "dense");
            out.put("frequencies", map.frequencies());
            map.weights().ifPresent(weights -> out.put("weights", weights));
        } else {
            out.put("form", "structured");
            out.put("terms", terms.size());
            for (int t = 0; t < terms.size(); t++) {
                writeTerm(out.child("term" + t), terms.get(t));
            }
        }
    }

    static FourierMap fourier(Section in) {
        Provenance provenance = provenance(in);
        if (!(KernelFormat.read(in, 0, provenance.range().columns()) instanceof StationaryKernel kernel)) {
            throw new IllegalArgumentException(in.prefix() + "kernel is not stationary, so it has no Fourier map");
        }
        double[] centre = in.vector("centre");
        double[] phases = in.vector("phases");
        return switch (in.text("form")) {
            case "dense" -> FourierMap.of(kernel, provenance, centre, in.matrix("frequencies"), phases);
            case "weighted" ->
                FourierMap.weighted(kernel, provenance, centre, in.matrix("frequencies"), phases, in.vector("weights"));
            case "structured" -> FourierMap.structured(kernel, provenance, centre, terms(in), phases);
            default ->
                throw new IllegalArgumentException(in.prefix() + "form is " + Section.quoted(in.text("form"))
                        + ", which is not dense, weighted or structured");
        };
    }

    private static void writeTerm(Section out, HadamardFrequencies term) {
        out.put("first", term.first());
        out.put("width", term.width());
        out.put("columns", term.columns());
        out.put("scales", term.scales());
        out.put("mixed", term.mixing().isPresent() ? 1 : 0);
        term.mixing().ifPresent(mixing -> out.put("mixing", mixing));
        out.put("diagonals", term.diagonals());
        out.put("permutation", term.permutation());
        out.put("gains", term.gains());
    }

    private static List<HadamardFrequencies> terms(Section map) {
        List<HadamardFrequencies> terms = new ArrayList<>();
        for (int t = 0, count = map.count("terms"); t < count; t++) {
            Section in = map.child("term" + t);
            terms.add(HadamardFrequencies.of(
                    in.count("first"),
                    in.integers("columns"),
                    in.vector("scales"),
                    in.count("mixed") == 0 ? Optional.empty() : Optional.of(in.matrix("mixing")),
                    in.count("width"),
                    in.matrix("diagonals"),
                    in.integers("permutation"),
                    in.vector("gains")));
        }
        return terms;
    }

    static void write(Section out, ConcatenatedMap map) {
        out.put("seed", map.provenance().seed());
        out.put("weights", map.weights());
        for (int k = 0; k < map.blocks().size(); k++) {
            FittedFormat.write(out.child("block" + k), map.blocks().get(k));
        }
    }

    static ConcatenatedMap concatenated(Section in) {
        double[] weights = in.vector("weights");
        List<FeatureMap> blocks = new ArrayList<>();
        for (int k = 0; k < weights.length; k++) {
            blocks.add(FittedFormat.read(in.child("block" + k), FeatureMap.class));
        }
        return ConcatenatedMap.of(blocks, weights, in.whole("seed"));
    }

    /** The blocks that are evaluated, which are those of positive weight. */
    static List<FeatureMap> getActiveBlocks(ConcatenatedMap map) {
        double[] weights = map.weights();
        return IntStream.range(0, weights.length)
                .filter(k -> weights[k] > 0)
                .mapToObj(map.blocks()::get)
                .toList();
    }

    static void write(Section out, KernelPcaMap map) {
        writeInner(out, map.map());
        out.put("mean", map.mean());
        out.put("directions", map.directions());
        out.put("eigenvalues", map.eigenvalues());
    }

    static KernelPcaMap kernelPca(Section in) {
        return KernelPcaMap.of(inner(in), in.vector("mean"), in.matrix("directions"), in.vector("eigenvalues"));
    }

    /** The map that a model or another map is built on. */
    static void writeInner(Section out, FeatureMap map) {
        FittedFormat.write(out.child("map"), map);
    }

    static FeatureMap inner(Section in) {
        return FittedFormat.read(in.child("map"), FeatureMap.class);
    }

    static void writeRange(Section out, InputRange range) {
        out.put("lowest", range.lowest());
        out.put("highest", range.highest());
    }

    static InputRange range(Section in) {
        return InputRange.of(in.vector("lowest"), in.vector("highest"));
    }

    private static void writeProvenance(Section out, Provenance provenance) {
        out.put("seed", provenance.seed());
        out.put("means", provenance.scaling().means());
        out.put("deviations", provenance.scaling().deviations());
        writeRange(out, provenance.range());
    }

    private static Provenance provenance(Section in) {
        return new Provenance(Scaling.of(in.vector("means"), in.vector("deviations")), range(in), in.whole("seed"));
    }
}
