package dev.mercer.cli.csv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvTextTest {
    @Test
    void quotesCellsAndEscapesFormulas() {
        CsvText text = new CsvText();
        List.of("", "a b", "a,b", "a\"b", "a\nb", "=1,2", "-3").forEach(text::add);
        text.add(0.5);
        text.endRow();
        StringWriter out = new StringWriter();
        text.moveTo(new PrintWriter(out));
        assertEquals(",a b,\"a,b\",\"a\"\"b\",\"a\nb\",\"'=1,2\",-3,0.5\n", out.toString());
    }
}
