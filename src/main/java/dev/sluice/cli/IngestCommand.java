package dev.sluice.cli;

import dev.sluice.ingest.IngestJob;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.io.Project;
import dev.sluice.io.SubscriptionName;
import dev.sluice.io.local.LocalProject;
import dev.sluice.job.Launch;
import dev.sluice.table.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.beam.runners.dataflow.DataflowPipelineJob;
import org.apache.beam.sdk.PipelineResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingest",
    description =
        "Run the job: protobuf messages from a subscription, through an optional Python UDF, into a"
            + " table.",
    footer = "%nBeam's options, such as --project, --region and --runner, pass through.")
final class IngestCommand extends SluiceCommand {
  @Mixin IngestParameters parameters;

  @Option(
      names = "--dryRun",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Make the launch checks, and start nothing.")
  boolean dryRun;

  @Option(
      names = "--untilIdle",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "With --local: end once all that was published is written.")
  boolean untilIdle;

  @Option(
      names = "--localTopic",
      paramLabel = "TOPIC",
      description =
          "With --local: the subscription's topic, where it is not the one of the same id.")
  @Nullable String localTopic;

  IngestCommand(Console console) {
    super(console);
  }

  @Override
  void run() throws IOException {
    Project project = project(localTopic, untilIdle);
    boolean runnerChosen = spec.optionsMap().containsKey("--runner");
    if (untilIdle && runnerChosen && !options().getRunner().getSimpleName().equals("FlinkRunner")) {
      throw new RefusedException(
          "--untilIdle ends a job only on FlinkRunner, so --local and --runner="
              + options().getRunner().getSimpleName()
              + " conflict with it; drop one");
    }
    try (Launch launch = new Launch(parameters, project, files(), options(), runnerChosen)) {
      if (dryRun) {
        console.say("The launch checks passed. Nothing was started.");
      } else if (launch.onDataflow()) {
        submit(launch);
      } else if (project instanceof LocalProject localProject) {
        runLocal(launch, localProject);
      } else {
        watch(launch);
      }
    }
  }

  private void submit(Launch launch) throws IOException {
    PipelineResult result = launch.run();
    if (result.getClass() == DataflowPipelineJob.class) {
      DataflowPipelineJob job = (DataflowPipelineJob) result;
      console.say(
          "Started https://console.cloud.google.com/dataflow/jobs/%s/%s?project=%s"
              .formatted(job.getRegion(), job.getJobId(), job.getProjectId()));
      console.print(job.getJobId());
    }
  }

  @SuppressWarnings("try") // The resources are held, not called.
  private void runLocal(Launch launch, LocalProject project) throws IOException {
    SubscriptionName subscription = launch.job().subscription();
    try (Closeable claim = project.claim(subscription);
        StopSignals signals = new StopSignals(() -> requestStop(project, subscription))) {
      watch(launch);
    }
  }

  private void requestStop(LocalProject project, SubscriptionName subscription) {
    console.say(
        "Stopping once what was read is written. Press Ctrl-C again to quit now; nothing is lost"
            + " either way.");
    try {
      project.requestStop(subscription);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void watch(Launch launch) throws IOException {
    IngestJob job = launch.job();
    console.say(
        "Reading "
            + job.subscription()
            + " into "
            + job.destination().table()
            + (untilIdle ? "" : "; Ctrl-C stops"));
    try (Progress progress = new Progress(console, launch.isEmbedded())) {
      PipelineResult result = launch.run();
      result.waitUntilFinish();
      progress.summarize(launch.isEmbedded() ? progress.counts() : Progress.counts(result));
    }
  }
}
