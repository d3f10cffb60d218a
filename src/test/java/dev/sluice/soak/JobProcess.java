package dev.sluice.soak;

import dev.sluice.cli.Events;
import dev.sluice.cli.Main;
import dev.sluice.cli.Sluice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An ingest job in a process of its own, started as a user starts it. Closing is SIGKILL. */
final class JobProcess implements AutoCloseable {
  private final Process process;

  JobProcess(Path log, List<String> siteFlags) throws IOException {
    Path folder = log.getParent();
    process =
        Sluice.startJava(
            log,
            "-XX:+UseSerialGC",
            "-Xms256m",
            "-Xmx2g",
            Main.class.getName(),
            "ingest",
            Events.jobFlags(folder),
            Events.udfFlags(folder, Kind.UDF),
            Kind.PARTITION_FLAG,
            "--checkpointingInterval=500",
            siteFlags);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** The UDF's host, then the process in which it calls the function. */
  List<ProcessHandle> pythons() {
    return process.descendants().toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
