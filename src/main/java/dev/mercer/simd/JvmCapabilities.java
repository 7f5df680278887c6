package dev.mercer.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What this JVM and processor can run fast. Vectors and fma are thousands of times slower where they are emulated. */
final class JvmCapabilities {
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");
    private static final String ARM_ARCHITECTURE = "aarch64";
    static final boolean HAS_MANAGEMENT = hasModule("jdk.management");

    static final boolean ARM = ARCHITECTURE.equals(ARM_ARCHITECTURE);
    static final boolean HAS_FMA = getOption("UseFMA").equals("true");

    /** The doubles in the widest vector, up to 8. Asking the Vector API would load much of it before it is needed. */
    static final int LANES = Math.min(8, parseNumber(getOption("MaxVectorSize")) / Double.BYTES);

    static final int FLOAT_LANES = 2 * LANES;

    private JvmCapabilities() {}

    /** Why vectors would be slow or absent here, and the remedy; empty if no setting rules them out. */
    static Optional<String> findVectorObstacle() {
        if (!hasModule("jdk.incubator.vector")) {
            return Optional.of("the Vector API is not loaded; start Java with --add-modules jdk.incubator.vector");
        }
        if (!HAS_MANAGEMENT) {
            return Optional.of("the JVM's settings cannot be read; start Java with --add-modules jdk.management");
        }
        String vmInfo = System.getProperty("java.vm.info", "");
        return findVectorObstacle(ARCHITECTURE, Runtime.version().feature(), vmInfo, JvmCapabilities::getOption);
    }

    /** The same for any JVM. {@code options} maps the name of a HotSpot option to its value, or to "" if it is unknown. */
    static Optional<String> findVectorObstacle(
            String architecture, int jdkVersion, String vmInfo, UnaryOperator<String> options) {
        if (options.apply("TieredStopAtLevel").isEmpty()
                || options.apply("UseJVMCICompiler").equals("true")) {
            return Optional.of("vectors need HotSpot's C2 compiler; use an OpenJDK build without a JVMCI compiler");
        }
        if (!compilesWithC2(vmInfo, options)) {
            return Optional.of("the C2 compiler is off; remove -Xint, -XX:TieredStopAtLevel, -XX:CompilationMode and"
                    + " -XX:+NeverActAsServerClassMachine");
        }
        boolean arm = architecture.equals(ARM_ARCHITECTURE);
        boolean x86 = architecture.equals("amd64") || architecture.equals("x86_64");
        if (!arm && !(x86 && parseNumber(options.apply("UseAVX")) >= 2)) {
            return Optional.of("vectors need AVX2 or 64-bit ARM; use such a processor, without -XX:UseAVX below 2");
        }
        if (arm && jdkVersion == 17 && parseNumber(options.apply("UseSVE")) > 0) {
            return Optional.of("JDK 17 cannot compile reinterpret or rearrange for SVE; start Java with -XX:UseSVE=0,"
                    + " or use JDK 21 or later");
        }
        if (!options.apply("UseFMA").equals("true")) {
            return Optional.of("fused multiply-add is off; use a processor that has it, without -XX:-UseFMA");
        }
        if (parseNumber(options.apply("MaxVectorSize")) < 2 * Double.BYTES) {
            return Optional.of("vectors hold a single double; remove -XX:MaxVectorSize");
        }
        return Optional.empty();
    }

    /** Under -XX:+NeverActAsServerClassMachine, HotSpot runs C1 alone and calls itself an emulated client. */
    private static boolean compilesWithC2(String vmInfo, UnaryOperator<String> options) {
        boolean stopsEarly = options.apply("TieredCompilation").equals("true")
                && !options.apply("TieredStopAtLevel").equals("4");
        return options.apply("UseCompiler").equals("true")
                && !stopsEarly
                && !options.apply("CompilationMode").equals("quick-only")
                && !vmInfo.contains("emulated-client");
    }

    /** Whether the module is present and this library may use it. */
    private static boolean hasModule(String name) {
        Optional<Module> module = ModuleLayer.boot().findModule(name);
        return module.isPresent() && JvmCapabilities.class.getModule().canRead(module.get());
    }

    private static int parseNumber(String value) {
        return value.isEmpty() ? 0 : Integer.parseInt(value);
    }

    /** The value of a HotSpot option, or "" if this JVM has no such option or does not tell. */
    private static String getOption(String name) {
        return HAS_MANAGEMENT ? HotSpot.getOption(name) : "";
    }

    /** A class of its own, so that a JVM without jdk.management never links it. */
    private static final class HotSpot {
        static String getOption(String name) {
            try {
                HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                return bean == null ? "" : bean.getVMOption(name).getValue();
            } catch (IllegalArgumentException | SecurityException unknown) {
                return "";
            }
        }
    }
}
