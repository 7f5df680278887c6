package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.neighbours.FeatureStore;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A search among fixed rows for those nearest to a query in kernel space, by the distance ‖z(query) − z(row)‖ between
 * features. Immutable and thread-safe.
 *
 * <p>Results come nearest first, and the lower row first on a tie. A distance is always summed from the differences of
 * the features, so it has the same bits alone or in a batch, on any number of threads, and from either kind of search.
 */
public abstract sealed class Neighbours permits ExactNeighbours, HashedNeighbours {
    /** The queries whose features are held at once. */
    private static final int CHUNK = 1024;

    private final FeatureMap map;
    final FeatureStore store;

    Neighbours(FeatureMap map, FeatureStore store) {
        this.map = map;
        this.store = store;
    }

    /** The map z. */
    public final FeatureMap map() {
        return map;
    }

    /** n, the number of rows that are searched. */
    public final int size() {
        return store.size();
    }

    /** The min(k, n) rows nearest to one raw row. If that row is among them, it is found at a distance of 0. */
    public final List<Neighbour> nearest(double[] row, int k) {
        return search(MatrixView.row(map.transform(row)), count(k)).get(0);
    }

    /** The same for each row of x. */
    public final List<List<Neighbour>> nearest(Matrix x, int k) {
        MatrixChecks.requireFiniteNonEmpty("x", x, map.inputs());
        int count = count(k);
        List<List<Neighbour>> found = new ArrayList<>(x.rows());
        new BlockIterator(CompiledMap.of(map).getFeatureStage(), RowSource.of(x), CHUNK)
                .forEachBlock((first, queries) -> found.addAll(search(queries, count)));
        return Collections.unmodifiableList(found);
    }

    /** The k ≤ n nearest to each row of features. */
    abstract List<List<Neighbour>> search(MatrixView queries, int k);

    private int count(int k) {
        return Math.min(Checks.requirePositive("the number of neighbours", k), size());
    }
}
