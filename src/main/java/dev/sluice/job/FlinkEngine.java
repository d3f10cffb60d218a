package dev.sluice.job;

import dev.sluice.ingest.IngestJob;
import dev.sluice.io.WriteMethod;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Flink: embedded, a cluster, or behind a portable runner. The template's image has no Flink, so a
 * launch on Dataflow must never load this class.
 */
final class FlinkEngine implements Engine {
  private static final long CHECKPOINT_MILLIS = 1000;
  private static final long MAX_BUNDLE_MESSAGES = 1_000_000;

  private final FlinkPipelineOptions options;
  private final boolean local;
  private @Nullable EmbeddedFlink embedded;

  FlinkEngine(PipelineOptions options, boolean local, boolean runnerChosen) {
    this.options = options.as(FlinkPipelineOptions.class);
    this.local = local;
    if (!runnerChosen) {
      options.setRunner(FlinkRunner.class);
    }
  }

  @Override
  public boolean resumes() {
    return options.getSavepointPath() != null;
  }

  @Override
  public void check(IngestJob job) {
    if (!local
        && isEmbedded()
        && job.destination().method() == WriteMethod.EXACTLY_ONCE
        && options.getFlinkConfDir() == null) {
      throw new RefusedException(
          "exactly-once keeps acknowledged rows in the runner's state, which an embedded Flink"
              + " loses when it stops; use Dataflow or --flinkMaster, or"
              + " --useStorageWriteApiAtLeastOnce=true");
    }
  }

  @Override
  public PipelineRunner<?> runner(IngestJob job) throws IOException {
    configure();
    return PipelineRunner.fromOptions(options);
  }

  /**
   * A message is acknowledged at a checkpoint, so each step must have written its batch by then.
   * Flink's portable job server reads the same options.
   */
  private void configure() throws IOException {
    options.setFinishBundleBeforeCheckpointing(true);
    options.setFasterCopy(true);
    if (options.getCheckpointingInterval() < 0) {
      options.setCheckpointingInterval(CHECKPOINT_MILLIS);
    }
    if (local) {
      // A local table commits at the end of each bundle, and that is slow.
      options.setMaxBundleSize(MAX_BUNDLE_MESSAGES);
    }
    // A portable job's source is started by an impulse, whose end would stop its checkpoints.
    if (local && options.getRunner() == FlinkRunner.class) {
      options.setShutdownSourcesAfterIdleMs(0L);
    }
    if (isEmbedded()) {
      embedded = new EmbeddedFlink(options);
    }
  }

  @Override
  public PipelineResult run(PipelineRunner<?> runner, Pipeline pipeline, IngestJob job)
      throws IOException {
    FlushAfterCheckpoint.applyTo(pipeline);
    job.prepareTable();
    return runner.run(pipeline);
  }

  @Override
  public boolean isEmbedded() {
    return options.getRunner() == FlinkRunner.class && options.getFlinkMaster().startsWith("[");
  }

  @Override
  public void close() {
    if (embedded != null) {
      embedded.close();
    }
  }
}
