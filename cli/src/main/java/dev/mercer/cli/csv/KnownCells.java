package dev.mercer.cli.csv;

import java.util.List;

/** Returns a cell as one of a fixed set of strings, without allocating a new one. Immutable. */
public final class KnownCells {
    /** An open-addressing hash table that is at most half full. Its length is a power of two. */
    private final String[] slots;

    /** Takes the texts that cells are expected to have. */
    public KnownCells(List<String> texts) {
        slots = new String[4 * Integer.highestOneBit(texts.size() + 1)];
        for (String text : texts) {
            int slot = findFirstSlot(text.hashCode());
            while (slots[slot] != null) {
                slot = (slot + 1) % slots.length;
            }
            slots[slot] = text;
        }
    }

    /** Returns the cell's text, which is a new string only if it is not one of the known ones. */
    public String readCell(Row row, Column column) {
        char[] characters = row.getCharacters();
        int start = row.getStart(column.index());
        int length = row.getLength(column.index());
        int hash = 0; // As String.hashCode specifies it.
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + characters[start + i];
        }
        for (int slot = findFirstSlot(hash); slots[slot] != null; slot = (slot + 1) % slots.length) {
            if (slots[slot].length() == length && matchesAt(slots[slot], characters, start)) {
                return slots[slot];
            }
        }
        return row.cell(column);
    }

    /** Fibonacci hashing separates the consecutive hash codes of texts such as z1, z2, z3. */
    private int findFirstSlot(int hash) {
        return (hash * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
    }

    private static boolean matchesAt(String text, char[] characters, int start) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != characters[start + i]) {
                return false;
            }
        }
        return true;
    }
}
