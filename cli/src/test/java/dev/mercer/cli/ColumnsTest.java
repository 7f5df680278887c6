package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.Columns;
import java.util.AbstractList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The cost of finding columns, counted in reads of the column list. */
class ColumnsTest {
    private static final int COLUMN_COUNT = 500;

    @Test
    void eachKindOfLookupScansTheColumnsOnce() {
        AtomicInteger readCount = new AtomicInteger();
        Columns columns = new Columns(new AbstractList<>() {
            @Override
            public Column get(int index) {
                readCount.incrementAndGet();
                return new Column(index, "Sensor " + index, false);
            }

            @Override
            public int size() {
                return COLUMN_COUNT;
            }
        });
        for (int j = 0; j < COLUMN_COUNT; j++) {
            assertEquals(j, columns.find("Sensor " + j).index());
            assertEquals(j, columns.find(" sensor  " + j).index());
            assertEquals(j, columns.find(String.valueOf(j + 1)).index());
        }
        assertTrue(readCount.get() <= 3 * COLUMN_COUNT, readCount + " reads");
    }
}
