package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.ObjectNystrom;
import dev.mercer.features.ObjectNystromMap;
import dev.mercer.features.Whitening;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.ObjectKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ObjectNystromTest {
    /** The inner product of the counts of each letter. */
    private static final ObjectKernel<String> LETTERS = (a, b) -> a.chars()
            .mapToDouble(c -> (double) b.chars().filter(d -> d == c).count())
            .sum();

    @Test
    void projectsOnTheLandmarksSpan() {
        ObjectNystromMap<String> map =
                ObjectNystrom.of(LETTERS, List.of("a", "ab", "ba")).fit(List.of("c"));
        assertEquals(2, map.outputs());
        assertEquals(2, map.landmarks().size());
        assertEquals(3, Plain.dot(map.transform("aabc"), map.transform("abcc")), 32 * EPSILON);
        assertEquals(4, map.residual("abcc"), 32 * EPSILON);
    }

    @Test
    void drawsNoDuplicatesAndFollowsTheSeed() {
        List<String> words = IntStream.range(0, 1000)
                .mapToObj(i -> String.valueOf((char) ('a' + i % 20)))
                .toList();
        // This normalization would keep duplicates, were any drawn.
        ObjectNystrom<String> spec = ObjectNystrom.of(LETTERS, 15).normalization(Normalization.pseudoinverse());
        assertEquals(15, Set.copyOf(spec.fit(words).landmarks()).size());
        assertEquals(
                spec.seed(1).fit(words).landmarks(), spec.seed(1).fit(words).landmarks());
        assertNotEquals(
                spec.seed(1).fit(words).landmarks(), spec.seed(2).fit(words).landmarks());
        assertEquals(20, ObjectNystrom.of(LETTERS, 500).fit(words).outputs());
    }

    @Test
    void numbersAsObjectsGiveTheBitsOfRowsUnderEveryNormalization() {
        Matrix x = Inputs.normal(401, 1, 1);
        double[] y = Inputs.targets(x, 1);
        List<Double> objects = Arrays.stream(x.array()).boxed().toList();
        ObjectKernel<Double> kernel = (a, b) -> StrictMath.exp(-Math.abs(a - b));
        Kernel onRows = Kernel.of((a, b) -> kernel.value(a[0], b[0]));
        for (Normalization normalization : List.of(
                Normalization.cholesky(),
                Normalization.pseudoinverse(),
                Normalization.truncated(0.01),
                Normalization.rank(5),
                Normalization.regularized(0.1))) {
            ObjectNystromMap<Double> map = ObjectNystrom.of(kernel, objects.subList(0, 50))
                    .normalization(normalization)
                    .fit(objects);
            NystromMap rows = Nystrom.of(onRows, Landmarks.given(x.rowRange(0, 50)))
                    .normalization(normalization)
                    .fit(x);
            Matrix z = map.transformAll(objects);
            assertEquals(rows.transform(x), z);
            assertArrayEquals(z.row(400), map.transform(objects.get(400)));
            assertEquals(rows.residual(x.row(99)), map.residual(objects.get(99)));
            assertArrayEquals(
                    Ridge.of(rows, 0.1).fit(x, y).weights(),
                    Ridge.of(map.features(), 0.1).fit(z, y).weights());

            Whitening whitening = Whitening.of(
                    normalization, map.whitening().cutoff(), map.whitening().matrix());
            assertEquals(
                    z,
                    ObjectNystromMap.of(map.kernel(), map.landmarks(), whitening)
                            .transformAll(objects));
        }
    }

    /** y = 10 + 2·(the number of a) − (the number of b). The penalty of 1e-9 shrinks it by less than 1e-7. */
    @Test
    void ridgeLearnsFromStrings() {
        List<String> words = List.of("a", "b", "ab", "aab", "bbb", "");
        ObjectNystromMap<String> map = ObjectNystrom.of(LETTERS, 6).fit(words);
        double[] y = {12, 9, 11, 13, 7, 10};
        RidgeModel model = Ridge.of(map.features(), 1e-9).fit(map.transformAll(words), y);
        assertEquals(17, model.predict(map.transform("abaaa")), 1e-7);
    }

    @Test
    void refusesBadInput() {
        List<Integer> two = List.of(1, 2);
        ObjectKernel<Integer> inverse = (a, b) -> 1.0 / (a * b);
        ObjectNystromMap<Integer> map = ObjectNystrom.of(inverse, 2).fit(two);
        assertRejected(() -> ObjectNystrom.of(inverse, 0), "landmarks is 0");
        assertRejected(() -> ObjectNystrom.of(inverse, 40_000), "too many");
        assertRejected(() -> ObjectNystrom.of(inverse, 2).fit(List.of()), "empty");
        assertRejected(() -> map.transformAll(Arrays.asList(1, null)), "objects[1] is null");
        assertRejected(() -> map.transform(null), "null");
        assertRejected(() -> map.features().transform(new double[] {1e200}), "overflows");
        assertRejected(() -> map.transformAll(List.of(1, 2, 0)), "Infinity", "objects[2]");
        assertRejected(() -> ObjectNystromMap.of(inverse, two, map.whitening()), "R has 1");
        assertRejected(() -> ObjectNystrom.<Integer>of((a, b) -> a, 2).fit(two), "not symmetric");
        assertRejected(
                () -> ObjectNystrom.<Integer>of((a, b) -> StrictMath.tanh(a * b), 2)
                        .fit(two),
                "not positive semidefinite");
    }
}
