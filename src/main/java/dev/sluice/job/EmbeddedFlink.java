package dev.sluice.job;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.commons.io.FileUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.StateRecoveryOptions;

/** The settings and scratch folder of a Flink that runs inside this process, on loopback. */
final class EmbeddedFlink implements Closeable {
  private static final String CONFIG =
      """
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.address: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.address: 127.0.0.1
      rest.bind-port: 0
      restart-strategy.type: none
      # A write may wait out a long outage, and must not be taken for a hung checkpoint.
      execution.checkpointing.tolerable-failed-checkpoints: 2147483647
      execution.checkpointing.dir: '%1$s/checkpoints'
      io.tmp.dirs: '%2$s'
      """;

  private final Path scratch;

  /** Leaves alone each option that the user has set. */
  EmbeddedFlink(FlinkPipelineOptions options) throws IOException {
    scratch = Files.createTempDirectory("sluice-flink");
    options.setFlinkMaster("[local]");
    // Nothing is shipped to an embedded Flink, and listing the class path takes seconds.
    options.setFilesToStage(List.of());
    if (options.getParallelism() < 1) {
      options.setParallelism(1);
    }
    if (options.getFlinkConfDir() == null) {
      Files.writeString(
          scratch.resolve("config.yaml"),
          CONFIG.formatted(quoted(scratch.toUri().toString()), quoted(scratch.toString())));
      options.setFlinkConfDir(scratch.toString());
    }
    if (options.getSavepointPath() != null) {
      configureRecovery(options);
    }
  }

  /** Beam hands a savepoint only to a cluster, and would start this Flink afresh without a word. */
  private void configureRecovery(FlinkPipelineOptions options) throws IOException {
    Configuration settings = GlobalConfiguration.loadConfiguration(options.getFlinkConfDir());
    settings.set(StateRecoveryOptions.SAVEPOINT_PATH, options.getSavepointPath());
    settings.set(
        StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, options.getAllowNonRestoredState());
    Files.write(
        scratch.resolve(GlobalConfiguration.getFlinkConfFilename()),
        ConfigurationUtils.convertConfigToWritableLines(settings, true));
    options.setFlinkConfDir(scratch.toString());
  }

  private static String quoted(String text) {
    return text.replace("'", "''");
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(scratch.toFile());
  }
}
