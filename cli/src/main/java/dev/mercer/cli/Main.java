package dev.mercer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mercer.cli.output.Text;
import dev.mercer.cli.output.Unchecked;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point. A failure is one line on standard error, with status 2 for a wrong option and 1 for the rest. */
@Command(
        name = "mercer",
        description = "Kernel regression and classification on Nyström and random Fourier features.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        scope = ScopeType.INHERIT)
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            FitCommand.class,
            PredictCommand.class,
            EvaluateCommand.class,
            RefitCommand.class,
            TransformCommand.class,
            InspectCommand.class,
            CompareCommand.class,
            DemoCommand.class);

    private Main() {}

    /** Runs one command and exits with its status. */
    public static void main(String[] args) {
        PrintWriter out = Unchecked.createWriter(new FileOutputStream(FileDescriptor.out), "standard output", true);
        System.exit(run(out, new PrintWriter(System.err, true, UTF_8), args));
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        CommandLine commandLine = new CommandLine(new Main());
        selectCommands(args).forEach(commandLine::addSubcommand);
        commandLine
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, given) -> fail(err, withHint(e), ExitCode.USAGE))
                .setExecutionStrategy(Main::execute)
                .setExecutionExceptionHandler((e, command, parsed) ->
                        Unchecked.isClosedPipe(e) ? ExitCode.OK : fail(err, explain(e), ExitCode.SOFTWARE));
        try {
            return commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
        } catch (OutOfMemoryError e) {
            String remedy = "use fewer features or rows, or allow more, as in JAVA_OPTS=-Xmx8g";
            return fail(err, "out of memory; " + remedy, ExitCode.SOFTWARE);
        } catch (ExceptionInInitializerError e) {
            // The library reads its system properties as its classes load.
            return fail(err, explain(e.getCause()), ExitCode.SOFTWARE);
        }
    }

    /** Returns only the command that the first argument names, if any, because picocli inspects each by reflection. */
    private static List<Class<?>> selectCommands(String[] args) {
        for (Class<?> type : COMMANDS) {
            if (args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(type);
            }
        }
        return COMMANDS;
    }

    /** A failure to print the help, or the last of the output, goes to the same handler as a command's own. */
    private static int execute(ParseResult parsed) {
        CommandLine commandLine = parsed.commandSpec().commandLine();
        try {
            int status = new CommandLine.RunLast().execute(parsed);
            commandLine.getOut().flush();
            return status;
        } catch (UncheckedIOException e) {
            throw new CommandLine.ExecutionException(commandLine, e.getMessage(), e);
        }
    }

    private static String withHint(ParameterException e) {
        return e.getMessage() + "; see '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    }

    private static String explain(Throwable e) {
        boolean refusal = e instanceof IllegalArgumentException
                || e instanceof IllegalStateException
                || e instanceof UncheckedIOException;
        return refusal ? e.getMessage() : "unexpected failure: " + e;
    }

    private static int fail(PrintWriter err, String message, int status) {
        Text.tell(err, message);
        return status;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"mercer " + Objects.requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
