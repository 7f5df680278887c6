package dev.mercer.pipeline;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockIteratorTest {
    private static final int ROW_COUNT = 103;
    private static final double[] EXPECTED =
            IntStream.range(0, ROW_COUNT).mapToDouble(i -> 2 * i + 1).toArray();

    /** Maps row i to 2i + 1, in blocks of 5 rows, with a consumer cost high enough for several threads. */
    private static BlockIterator createIterator(int padding) {
        Matrix x = Matrix.zeros(ROW_COUNT, 1);
        Arrays.setAll(x.array(), i -> i);
        Stage stage = new Stage.Dot(MatrixView.row(new double[] {2}), 1);
        return new BlockIterator(stage, RowSource.of(x), 5, padding, padding, 1e8);
    }

    @Test
    void sequentialBlocksArriveInOrderWithTheirPadding() {
        List<Double> outputs = new ArrayList<>();
        createIterator(2).forEachBlock((firstRow, block) -> {
            assertEquals(outputs.size(), firstRow);
            assertEquals(3, block.columns());
            for (int i = 0; i < block.rows() - 2; i++) {
                outputs.add(block.get(i, 0));
            }
            block.fill(Double.NaN);
        });
        assertEquals(Arrays.stream(EXPECTED).boxed().toList(), outputs);
    }

    @Test
    void parallelBlocksCanBeKept() {
        MatrixView[] blocks = new MatrixView[21];
        createIterator(0).forEachBlockInParallel((firstRow, block) -> blocks[firstRow / 5] = block);
        double[] outputs = new double[ROW_COUNT];
        Arrays.setAll(outputs, i -> blocks[i / 5].get(i % 5, 0));
        assertArrayEquals(EXPECTED, outputs);
    }

    @Test
    void segmentsMergeInOrderOnAnyThreadCount() {
        // Segments start at rows 0, 25, 51 and 77, and rows a to b − 1 sum to b² − a².
        List<Double> expected = List.of(625.0, 2601.0 - 625, 5929.0 - 2601, 10609.0 - 5929);
        for (int threads = 1; threads <= 3; threads++) {
            assertEquals(expected, Parallel.limitedTo(threads, BlockIteratorTest::sumSegments));
        }
    }

    private static List<Double> sumSegments() {
        List<Double> sums = new ArrayList<>();
        createIterator(0).reduceBlocks(() -> new BlockIterator.SegmentReducer() {
            private double sum;

            @Override
            public void accept(int firstRow, MatrixView block) {
                sum += Arrays.stream(block.toMatrix().array()).sum();
            }

            @Override
            public void mergeSegment() {
                sums.add(sum);
                sum = 0;
            }
        });
        return sums;
    }

    @Test
    void interruptStopsBeforeTheNextBlock() {
        List<Integer> firstRows = new ArrayList<>();
        BlockIterator iterator = createIterator(0);
        BlockIterator cheap = new BlockIterator(iterator.stage(), iterator.rows(), 5);
        try {
            assertThrows(
                    CancellationException.class,
                    () -> cheap.forEachBlock((firstRow, block) -> {
                        firstRows.add(firstRow);
                        Thread.currentThread().interrupt();
                    }));
        } finally {
            Thread.interrupted();
        }
        assertEquals(List.of(0), firstRows);
    }
}
