package dev.sluice.cli;

import dev.sluice.ingest.IngestParameters;
import dev.sluice.io.StorageFiles;
import dev.sluice.io.gcp.CloudProject;
import dev.sluice.job.BeamFlags;
import dev.sluice.job.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import picocli.CommandLine;

/** An ingest job on embedded Flink in this process, whose source and sink are the cloud's. */
public final class CloudJob implements AutoCloseable {
  private final PipelineResult result;

  /** {@code flags} are Sluice's own; the endpoints come from {@code cloud}. */
  @SafeVarargs
  public CloudJob(LoopbackCloud cloud, Path folder, List<String>... flags) throws IOException {
    List<String> own = new ArrayList<>(List.of("--deadLetterPath=gs://bucket/dead"));
    for (List<String> part : flags) {
      own.addAll(part);
    }
    IngestParameters parameters = new IngestParameters();
    new CommandLine(parameters)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(own.toArray(String[]::new));
    Events.write(
        folder,
        "config.yaml",
        """
        jobmanager.bind-host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        rest.bind-address: 127.0.0.1
        restart-strategy.type: none
        execution.checkpointing.storage: jobmanager
        """);
    List<String> beam = new ArrayList<>(cloud.flags());
    beam.addAll(
        List.of(
            "--runner=FlinkRunner",
            "--attachedMode=false",
            "--checkpointingInterval=200",
            "--flinkConfDir=" + folder));
    PipelineOptions options = BeamFlags.parse(beam);
    try (Launch launch =
        new Launch(
            parameters,
            new CloudProject(options),
            new StorageFiles(() -> options),
            options,
            true)) {
      result = launch.run();
    }
  }

  @Override
  public void close() throws IOException {
    result.cancel();
  }
}
