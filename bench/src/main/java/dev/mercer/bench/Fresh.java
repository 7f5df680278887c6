package dev.mercer.bench;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One ridge fit and one prediction, in a JVM of its own. {@code peers/fresh.py} does the same in Python. */
public final class Fresh {
    private Fresh() {}

    /** The command that does this work, with the given JVM flags. */
    static ProcessBuilder command(Work work, String... flags) {
        return java(Fresh.class, List.of(flags), work.toString());
    }

    /** The command that runs a main class of this module in a new JVM. */
    static ProcessBuilder java(Class<?> main, List<String> flags, String... arguments) {
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(flags);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Work work = Work.parse(arguments[0]);
        Matrix x = work.rows();
        if (work.r() == 0) {
            // Only the rows, for long enough that their memory is seen.
            Thread.sleep(100);
            return;
        }
        System.out.println(
                Ridge.of(work.spec(), Work.PENALTY).fit(x, Work.targets(x)).predict(x.row(0)));
    }
}
