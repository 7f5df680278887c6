package dev.mercer;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Each package, subpackages included, depends only on those before it and on the listed value types of its parent. */
class ArchitectureTest {
    private static final String ROOT = "dev.mercer.";

    private static final List<String> ORDER = List.of(
            "simd",
            "internal",
            "linalg.buffer",
            "linalg.gemm",
            "linalg.decomposition",
            "linalg.eigen",
            "linalg",
            "solver",
            "pipeline",
            "kernel.spectrum",
            "kernel.formula",
            "kernel",
            "features.spi",
            "features.landmarks",
            "features.fourier",
            "features",
            "model.statistics",
            "model.ridge",
            "model.loss",
            "model.pca",
            "model.neighbours",
            "model",
            "evaluation.refinement",
            "evaluation.tuning",
            "evaluation",
            "io");

    /** The types, with their nested types, that the subpackages of their own package may use. */
    private static final Set<String> VALUE_TYPES = Set.of(
            "linalg.FloatMatrix",
            "linalg.Matrix",
            "kernel.Kernel",
            "kernel.KernelFunction",
            "kernel.KernelKind",
            "model.FitMetadata",
            "model.Intercept",
            "model.Loss",
            "model.Neighbour",
            "model.Solver",
            "evaluation.Choice",
            "evaluation.KernelFamily",
            "evaluation.MapKind",
            "evaluation.Spread",
            "evaluation.TuningProgress",
            "evaluation.TuningReport",
            "evaluation.Validation");

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.mercer");

    @Test
    void everyPackageIsListedInTheOrder() {
        String[] packages = ORDER.stream().map(name -> ROOT + name).toArray(String[]::new);
        classes().should().resideInAnyPackage(packages).check(LIBRARY);
    }

    @Test
    void noPackageDependsOnALaterOne() {
        Set<String> violations = new TreeSet<>();
        for (JavaClass origin : LIBRARY) {
            origin.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> getLayerIndex(target) > getLayerIndex(origin))
                    .filter(target -> !isValueTypeOfParent(origin, target))
                    .forEach(target -> violations.add(origin.getName() + " -> " + target.getName()));
        }
        assertEquals(Set.of(), violations);
    }

    @Test
    void onlySimdImportsTheVectorApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.mercer.simd..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jdk.incubator.vector..")
                .check(LIBRARY);
    }

    /** Returns −1 for a class outside the library. */
    private static int getLayerIndex(JavaClass type) {
        return ORDER.indexOf(type.getPackageName().replace(ROOT, ""));
    }

    private static boolean isValueTypeOfParent(JavaClass origin, JavaClass target) {
        return origin.getPackageName().startsWith(target.getPackageName() + ".")
                && VALUE_TYPES.contains(target.getName().replace(ROOT, "").replaceFirst("\\$.*", ""));
    }
}
