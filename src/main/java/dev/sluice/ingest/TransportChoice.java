package dev.sluice.ingest;

import com.google.common.base.Strings;
import dev.sluice.ingest.IngestParameters.UdfTransport;
import dev.sluice.table.RefusedException;
import java.util.List;
import java.util.Set;
import org.apache.beam.runners.dataflow.options.DataflowPipelineOptions;
import org.apache.beam.sdk.options.ExperimentalOptions;
import org.apache.beam.sdk.options.PipelineOptions;

/** Which way to Python a runner allows. Runners go by name, as the image leaves some out. */
final class TransportChoice {
  private static final Set<String> DATAFLOW = Set.of("DataflowRunner", "TestDataflowRunner");
  private static final Set<String> PORTABLE = Set.of("PortableRunner", "PrismRunner");
  private static final List<String> WITHOUT_RUNNER_V2 =
      List.of("disable_runner_v2", "disable_runner_v2_until_2023", "disable_prime_runner_v2");

  private TransportChoice() {}

  /**
   * Whether a UDF takes the cross-language transport, rather than the subprocess.
   *
   * @throws RefusedException if the transport cannot work on this runner
   */
  static boolean isCrossLanguage(UdfTransport asked, PipelineOptions options) {
    String runner = options.getRunner().getSimpleName();
    boolean dataflow = DATAFLOW.contains(runner);
    boolean portable = dataflow || PORTABLE.contains(runner);
    boolean crossLanguage =
        switch (asked) {
          case AUTO -> portable;
          case SUBPROCESS -> false;
          case CROSS_LANGUAGE -> true;
        };
    if (crossLanguage && !portable) {
      throw new RefusedException(
          "--udfTransport=cross_language needs Dataflow or a portable runner, and %s is neither; drop the flag, or use --runner=PortableRunner"
              .formatted(runner));
    }
    if (dataflow && crossLanguage) {
      checkRunnerV2(options);
    } else if (dataflow) {
      checkOwnImage(options);
    }
    return crossLanguage;
  }

  private static void checkRunnerV2(PipelineOptions options) {
    for (String experiment : WITHOUT_RUNNER_V2) {
      if (ExperimentalOptions.hasExperiment(options, experiment)) {
        throw new RefusedException(
            "a UDF on Dataflow needs Runner v2; drop %s from --experiments".formatted(experiment));
      }
    }
  }

  private static void checkOwnImage(PipelineOptions options) {
    if (Strings.isNullOrEmpty(options.as(DataflowPipelineOptions.class).getSdkContainerImage())) {
      throw new RefusedException(
          "--udfTransport=subprocess needs Python on the Java workers, and Dataflow's have none;"
              + " drop the flag, or name an image that has both with --sdkContainerImage");
    }
  }
}
