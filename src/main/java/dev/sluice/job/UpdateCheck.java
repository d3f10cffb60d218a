package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.ListJobsResponse;
import com.google.common.base.Strings;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.ingest.IngestParameters.WriteDisposition;
import dev.sluice.io.Outages;
import dev.sluice.io.Tables;
import dev.sluice.table.RefusedException;
import dev.sluice.table.TableName;
import java.io.IOException;
import java.util.List;
import org.apache.beam.runners.dataflow.options.DataflowPipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a launch replaces a running Dataflow job. The template's launcher need not pass
 * {@code --update} on, so an active job of the same name counts too.
 */
final class UpdateCheck {
  /** A template's own job is listed in this state while its launcher runs. */
  private static final String LAUNCHING = "JOB_STATE_QUEUED";

  private final DataflowPipelineOptions options;
  private final WriteDisposition disposition;
  private final Runnable requireSettings;
  private @Nullable IOException failedLookup;

  /** {@code requireSettings} refuses options with which Dataflow cannot be asked. */
  UpdateCheck(
      DataflowPipelineOptions options, IngestParameters parameters, Runnable requireSettings) {
    this.options = options;
    this.disposition = parameters.writeDisposition();
    this.requireSettings = requireSettings;
  }

  boolean resumes() throws IOException {
    if (options.isUpdate()) {
      requireJobToReplace();
      return true;
    }
    if (!Strings.isNullOrEmpty(options.getCreateFromSnapshot())) {
      return true;
    }
    // An appending job needs no answer, and so no permission to list jobs.
    if (disposition == WriteDisposition.WRITE_APPEND) {
      return false;
    }
    requireSettings.run();
    try {
      return hasActiveNamesake();
    } catch (IOException e) {
      failedLookup = e;
      // In doubt each takes its safe side: WRITE_TRUNCATE keeps rows, WRITE_EMPTY refuses them.
      return disposition == WriteDisposition.WRITE_TRUNCATE;
    }
  }

  /**
   * Beam finds this out too, but only after the table is created. For a template, Dataflow does.
   */
  private void requireJobToReplace() throws IOException {
    requireSettings.run();
    if (options.getTemplateLocation() == null && !hasActiveNamesake()) {
      throw new RefusedException(
          "there is no job named %s to update in %s; check --jobName, or drop --update"
              .formatted(options.getJobName(), options.getRegion()));
    }
  }

  /** Rows that may be a running job's can be neither deleted nor silently kept. */
  void refuseDoubtfulTruncation(Tables tables, TableName table) throws IOException {
    if (failedLookup != null
        && disposition == WriteDisposition.WRITE_TRUNCATE
        && tables.schema(table).isPresent()
        && tables.hasRows(table)) {
      throw new RefusedException(
          "WRITE_TRUNCATE must not empty %s under a running job, and the jobs cannot be listed (%s); grant roles/dataflow.viewer, or use WRITE_APPEND"
              .formatted(table, Outages.describe(failedLookup)),
          failedLookup);
    }
  }

  private boolean hasActiveNamesake() throws IOException {
    String token = null;
    do {
      ListJobsResponse page =
          options
              .getDataflowClient()
              .projects()
              .locations()
              .jobs()
              .list(options.getProject(), options.getRegion())
              .setFilter("ACTIVE")
              .setPageToken(token)
              .execute();
      for (Job job : requireNonNullElse(page.getJobs(), List.<Job>of())) {
        if (options.getJobName().equalsIgnoreCase(job.getName())
            && !LAUNCHING.equals(job.getCurrentState())) {
          return true;
        }
      }
      token = page.getNextPageToken();
    } while (!Strings.isNullOrEmpty(token));
    return false;
  }
}
