package dev.mercer.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mercer.internal.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a {@code .npy} file of version 1.0: a magic string, a length in two bytes, and that much text, such as
 * <code>{'descr': '&lt;f8', 'fortran_order': False, 'shape': (3, 4), }</code>.
 */
record NpyHeader(String type, boolean columnMajor, List<Integer> shape) {
    private static final String SIGNATURE = "\u0093NUMPY";
    private static final String MAGIC = SIGNATURE + "\1\0";
    private static final int START = MAGIC.length() + 2;
    private static final int ALIGNMENT = 64;

    private static final Pattern TYPE = Pattern.compile("'descr': *+'([^']{1,32})'");
    private static final Pattern ORDER = Pattern.compile("'fortran_order': *+(True|False)");
    private static final Pattern SHAPE = Pattern.compile("'shape': *+\\((?:(\\d{1,18}), *+(\\d{1,18})?)?\\)");

    static NpyHeader read(InputStream in) throws IOException {
        String start = new String(in.readNBytes(START), ISO_8859_1);
        if (start.length() < START || !start.startsWith(SIGNATURE)) {
            throw new IllegalArgumentException("it is not a .npy array");
        }
        if (!start.startsWith(MAGIC)) {
            throw new UnsupportedArrayException("it is not a .npy array of version 1.0");
        }
        String text = new String(in.readNBytes(start.charAt(START - 2) | start.charAt(START - 1) << 8), ISO_8859_1);
        Matcher sizes = find(SHAPE, text, "shape of up to two sizes");
        List<Integer> shape = sizes.group(1) == null
                ? List.of()
                : sizes.group(2) == null
                        ? List.of(size(sizes.group(1)))
                        : List.of(size(sizes.group(1)), size(sizes.group(2)));
        return new NpyHeader(
                find(TYPE, text, "scalar type").group(1),
                find(ORDER, text, "order").group(1).equals("True"),
                shape);
    }

    /** The number of values. */
    int count() {
        long count = 1;
        for (int size : shape) {
            count *= size;
        }
        return limited(count);
    }

    byte[] bytes() {
        String sizes = shape.get(0) + "," + (shape.size() == 1 ? "" : " " + shape.get(1));
        String text = "{'descr': '" + type + "', 'fortran_order': " + (columnMajor ? "True" : "False") + ", 'shape': ("
                + sizes + "), }";
        text += " ".repeat(Math.floorMod(-(START + text.length() + 1), ALIGNMENT)) + "\n";
        return (MAGIC + (char) (text.length() & 0xff) + (char) (text.length() >> 8) + text).getBytes(ISO_8859_1);
    }

    private static Matcher find(Pattern pattern, String text, String what) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            throw new UnsupportedArrayException("its header gives no " + what);
        }
        return matcher;
    }

    private static int size(String digits) {
        return limited(Long.parseLong(digits));
    }

    private static int limited(long count) {
        if (count > Checks.MAX_ARRAY) {
            throw new IllegalArgumentException(
                    "its shape asks for " + count + " values, past the limit of " + Checks.MAX_ARRAY + " in one array");
        }
        return (int) count;
    }
}
