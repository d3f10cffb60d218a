package dev.sluice.job;

import com.google.common.base.Throwables;
import dev.sluice.ingest.IngestJob;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.io.Outages;
import dev.sluice.io.Project;
import dev.sluice.io.StorageFiles;
import dev.sluice.io.gcp.CloudProject;
import dev.sluice.table.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.beam.runners.dataflow.DataflowRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.StreamingOptions;

/**
 * Starts an ingest job on its runner: Dataflow for the cloud, and embedded Flink for a local
 * project.
 */
public final class Launch implements Closeable {
  private final PipelineOptions options;
  private final Engine engine;
  private final IngestJob job;

  /** Makes every check that creates nothing. */
  public Launch(
      IngestParameters parameters,
      Project project,
      StorageFiles files,
      PipelineOptions options,
      boolean runnerChosen)
      throws IOException {
    boolean local = !(project instanceof CloudProject);
    boolean dataflow = runnerChosen ? options.getRunner() == DataflowRunner.class : !local;
    if (local && dataflow) {
      throw new RefusedException(
          "--local and --runner=DataflowRunner conflict, as Dataflow cannot reach a folder on this"
              + " machine; drop one");
    }
    this.options = options;
    this.engine =
        dataflow
            ? new DataflowEngine(options, parameters, project::tables)
            : new FlinkEngine(options, local, runnerChosen);
    this.job = new IngestJob(parameters, project, files, options, engine.resumes());
    engine.check(job);
  }

  public IngestJob job() {
    return job;
  }

  public boolean onDataflow() {
    return engine instanceof DataflowEngine;
  }

  /** Whether the job runs inside this process. */
  public boolean isEmbedded() {
    return engine.isEmbedded();
  }

  /** Returns when Dataflow has the job, or when a job on Flink has ended. */
  public PipelineResult run() throws IOException {
    options.as(StreamingOptions.class).setStreaming(true);
    PipelineRunner<?> runner;
    Pipeline pipeline;
    try {
      runner = engine.runner(job);
      pipeline = Pipeline.create(options);
      job.addTo(pipeline);
    } catch (RuntimeException e) {
      throw asRefusal(e);
    }
    return engine.run(runner, pipeline, job);
  }

  /** Beam reports a bad option as an IllegalArgumentException, often wrapped. */
  static RuntimeException asRefusal(RuntimeException failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof RefusedException refusal) {
        return refusal;
      }
      if (cause instanceof IllegalArgumentException) {
        String reason = cause.getCause() == null ? "" : ": " + Outages.describe(cause);
        return new RefusedException(cause.getMessage() + reason, failure);
      }
    }
    return failure;
  }

  @Override
  public void close() {
    engine.close();
  }
}
