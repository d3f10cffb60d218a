package dev.sluice.ingest;

import com.google.common.base.Throwables;
import dev.sluice.io.Outages;
import dev.sluice.table.RefusedException;
import dev.sluice.udf.PythonSources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.function.Function;
import org.apache.beam.sdk.extensions.python.PythonExternalTransformOptions;
import org.apache.beam.sdk.extensions.python.PythonService;
import org.apache.beam.sdk.options.PipelineOptions;

/** A Python expansion service on loopback, for as long as it takes to build the job's graph. */
final class ExpansionService {
  private static final String HOST = "127.0.0.1";
  private static final int START_TIMEOUT_MILLIS = 120_000;

  private ExpansionService() {}

  /**
   * Runs {@code expansion} with the address of the user's own service, or of one started for it.
   */
  @SuppressWarnings("try") // The process is held, not called.
  static <T> T with(PipelineOptions options, Function<String, T> expansion) {
    String given = options.as(CrossLanguageOptions.class).getUdfExpansionService();
    if (!given.isEmpty()) {
      return expansion.apply(given);
    }
    try {
      int port = freePort();
      // Beam finds or builds the venv, but can only run a module in it. timeit runs any statement.
      PythonService service =
          new PythonService("timeit", "--number=1", PythonSources.expansionService(port));
      String requirement =
          options.as(PythonExternalTransformOptions.class).getCustomBeamRequirement();
      try (AutoCloseable process =
          (requirement == null ? service : service.withCustomBeamRequirement(requirement))
              .start()) {
        PythonService.waitForPort(HOST, port, START_TIMEOUT_MILLIS);
        return expansion.apply(HOST + ":" + port);
      }
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new RefusedException(
          "cannot start Beam's Python expansion service ("
              + Outages.describe(e)
              + "); check that python3 works, or give --udfExpansionService",
          e);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
