package dev.mercer.simd;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JvmCapabilitiesTest {
    @Test
    void sveRulesOutVectorsOnJdk17Only() {
        assertTrue(findArmObstacle(17, "1").orElseThrow().contains("-XX:UseSVE=0"));
        assertTrue(findArmObstacle(17, "2").isPresent());
        assertEquals(Optional.empty(), findArmObstacle(17, "0"));
        assertEquals(Optional.empty(), findArmObstacle(21, "1"));
    }

    private static Optional<String> findArmObstacle(int jdkVersion, String useSve) {
        Map<String, String> options = Map.of(
                "TieredStopAtLevel", "4",
                "UseCompiler", "true",
                "UseFMA", "true",
                "MaxVectorSize", "16",
                "UseSVE", useSve);
        return JvmCapabilities.findVectorObstacle(
                "aarch64", jdkVersion, "mixed mode", name -> options.getOrDefault(name, ""));
    }
}
