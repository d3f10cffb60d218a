package dev.sluice.job;

import com.google.common.base.Throwables;
import dev.sluice.ingest.IngestJob;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.io.Project;
import dev.sluice.io.StorageFiles;
import dev.sluice.io.WriteMethod;
import dev.sluice.io.local.LocalProject;
import dev.sluice.table.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.beam.runners.dataflow.DataflowRunner;
import org.apache.beam.runners.dataflow.options.DataflowPipelineOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.StreamingOptions;
import org.jspecify.annotations.Nullable;

/**
 * Starts an ingest job on its runner: Dataflow for the cloud, and embedded Flink for a local
 * project.
 */
public final class Launch implements Closeable {
  private static final long CHECKPOINT_MILLIS = 1000;
  private static final long MAX_BUNDLE_MESSAGES = 1_000_000;

  private final IngestJob job;
  private final PipelineOptions options;
  private final boolean local;
  private @Nullable EmbeddedFlink embedded;

  /** Makes every check that creates nothing. */
  public Launch(
      IngestParameters parameters,
      Project project,
      StorageFiles files,
      PipelineOptions options,
      boolean runnerChosen)
      throws IOException {
    this.options = options;
    this.local = project instanceof LocalProject;
    if (!runnerChosen) {
      options.setRunner(local ? FlinkRunner.class : DataflowRunner.class);
    }
    if (local && onDataflow()) {
      throw new RefusedException(
          "--local and --runner=DataflowRunner conflict, as Dataflow cannot reach a folder on this"
              + " machine; drop one");
    }
    boolean resuming =
        onDataflow()
            ? options.as(DataflowPipelineOptions.class).isUpdate()
            : options.as(FlinkPipelineOptions.class).getSavepointPath() != null;
    this.job = new IngestJob(parameters, project, files, resuming);
    if (onDataflow() && job.hasUdf()) {
      throw new RefusedException(
          "the UDF runs in a Python subprocess, and Dataflow's Java workers have no Python; run on"
              + " Flink with --runner=FlinkRunner, or drop the UDF");
    }
    if (!local
        && isEmbedded()
        && job.destination().method() == WriteMethod.EXACTLY_ONCE
        && options.as(FlinkPipelineOptions.class).getFlinkConfDir() == null) {
      throw new RefusedException(
          "exactly-once keeps acknowledged rows in the runner's state, which an embedded Flink"
              + " loses when it stops; use Dataflow or --flinkMaster, or"
              + " --useStorageWriteApiAtLeastOnce=true");
    }
  }

  public IngestJob job() {
    return job;
  }

  public boolean onDataflow() {
    return options.getRunner() == DataflowRunner.class;
  }

  /** Whether the job runs inside this process. */
  public boolean isEmbedded() {
    return options.getRunner() == FlinkRunner.class
        && options.as(FlinkPipelineOptions.class).getFlinkMaster().startsWith("[");
  }

  /** Returns when Dataflow has the job, or when a job on Flink has ended. */
  public PipelineResult run() throws IOException {
    options.as(StreamingOptions.class).setStreaming(true);
    if (options.getRunner() == FlinkRunner.class) {
      configureFlink(options.as(FlinkPipelineOptions.class));
    }
    PipelineRunner<?> runner;
    Pipeline pipeline;
    try {
      runner = PipelineRunner.fromOptions(options);
      if (onDataflow() && !job.deadLetterPath().startsWith("gs://")) {
        throw new RefusedException(
            "--deadLetterPath must be a gs:// path on Dataflow, whose workers' disks do not last");
      }
      pipeline = Pipeline.create(options);
      job.addTo(pipeline);
    } catch (RuntimeException e) {
      // Beam reports a bad option as an IllegalArgumentException, often wrapped.
      throw Throwables.getCausalChain(e).stream()
          .filter(IllegalArgumentException.class::isInstance)
          .findFirst()
          .<RuntimeException>map(
              cause -> new RefusedException(String.valueOf(cause.getMessage()), e))
          .orElse(e);
    }
    job.prepareTable();
    return runner.run(pipeline);
  }

  /**
   * A message is acknowledged at a checkpoint, so each step must have written its batch by then.
   */
  private void configureFlink(FlinkPipelineOptions flink) throws IOException {
    flink.setFinishBundleBeforeCheckpointing(true);
    flink.setFasterCopy(true);
    if (flink.getCheckpointingInterval() < 0) {
      flink.setCheckpointingInterval(CHECKPOINT_MILLIS);
    }
    if (local) {
      // A local table commits at the end of each bundle, and that is slow.
      flink.setMaxBundleSize(MAX_BUNDLE_MESSAGES);
      flink.setShutdownSourcesAfterIdleMs(0L);
    }
    if (isEmbedded()) {
      embedded = new EmbeddedFlink(flink);
    }
  }

  @Override
  public void close() {
    if (embedded != null) {
      embedded.close();
    }
  }
}
