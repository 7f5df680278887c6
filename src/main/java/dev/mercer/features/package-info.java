/**
 * Feature maps z with z(x)·z(y) ≈ k(x, y). An immutable {@link FeatureSpec} holds the options, and its {@code fit} returns
 * an immutable {@link FeatureMap}. Nothing is drawn or estimated after that. Start with {@link Nystrom} or {@link
 * RandomFourier}.
 *
 * <ul>
 *   <li>Nyström features: {@link Nystrom}, {@link Landmarks}, {@link Normalization}, {@link NystromMap}, {@link
 *       Whitening}; for objects of any type, {@link ObjectNystrom} and {@link ObjectNystromMap}.
 *   <li>Fourier features: {@link RandomFourier}, {@link Frequencies}, {@link FourierMap}, {@link HadamardFrequencies}.
 *   <li>Composition: {@link Concatenation}, {@link ConcatenatedMap}, {@link RowNormalization}, {@link RowNormalizedMap},
 *       {@link ProjectedMap}, {@link IdentityMap}.
 *   <li>Column statistics: {@link ColumnSummary}, {@link Scaling}, {@link InputRange}, {@link Provenance}.
 *   <li>Samples of streamed rows: {@link RowSample}, {@link LandmarkPool}.
 *   <li>Inference: {@link Fitted}, {@link Predictor}, {@link MultiPredictor}, {@link Workspace}.
 * </ul>
 */
package dev.mercer.features;
