package dev.mercer.cli.csv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KnownCellsTest {
    @Test
    void returnsTheKnownInstanceOrElseACopy() {
        List<String> texts = IntStream.range(0, 500).mapToObj(i -> "Aa" + i).toList();
        KnownCells known = new KnownCells(texts);
        Column second = new Column(1, "code", true);
        for (String text : texts) {
            assertSame(text, known.readCell(Row.of(1, List.of("x", text)), second));
        }
        // BB7 has the hash code of Aa7.
        assertEquals("BB7", known.readCell(Row.of(1, List.of("x", "BB7")), second));
        assertEquals("", known.readCell(Row.of(1, List.of("x")), second));
    }
}
