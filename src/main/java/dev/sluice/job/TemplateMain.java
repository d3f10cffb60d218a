package dev.sluice.job;

import com.google.common.base.Throwables;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.io.StorageFiles;
import dev.sluice.io.gcp.CloudProject;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.beam.sdk.options.PipelineOptions;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** What the Flex Template's launcher runs: it writes the job's graph, and exits. */
public final class TemplateMain {
  private static final int FAILED = 1;
  private static final int REFUSED = 2;

  /** A field that was left blank in the console's form. */
  private static final Pattern UNSET = Pattern.compile("--\\w+=");

  private TemplateMain() {}

  public static void main(String[] arguments) {
    // The launcher waits for this process, so no library's thread may keep it alive.
    System.exit(run(System.err, arguments));
  }

  /** Takes {@code --name=value} arguments, Sluice's and Beam's, and returns the exit status. */
  static int run(PrintStream log, String... arguments) {
    try {
      launch(arguments);
      return 0;
    } catch (ParameterException e) {
      Throwable problem = e.getCause() instanceof RefusedException refusal ? refusal : e;
      log.println("sluice: " + problem.getMessage());
      return REFUSED;
    } catch (RefusedException e) {
      log.println("sluice: " + e.getMessage());
      return REFUSED;
    } catch (IOException | RuntimeException e) {
      log.println("sluice: " + Throwables.getStackTraceAsString(e));
      return FAILED;
    }
  }

  private static void launch(String[] arguments) throws IOException {
    IngestParameters parameters = new IngestParameters();
    CommandLine.ParseResult parsed =
        new CommandLine(parameters)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setUnmatchedArgumentsAllowed(true)
            .parseArgs(
                Arrays.stream(arguments)
                    .filter(argument -> !UNSET.matcher(argument).matches())
                    .toArray(String[]::new));
    PipelineOptions options = BeamFlags.parse(parsed.unmatched());
    try (Launch launch =
        new Launch(
            parameters,
            new CloudProject(options),
            new StorageFiles(() -> options),
            options,
            /* runnerChosen= */ false)) {
      launch.run();
    }
  }
}
