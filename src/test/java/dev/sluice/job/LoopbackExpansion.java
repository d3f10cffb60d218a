package dev.sluice.job;

import dev.sluice.udf.PythonSources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.TimeoutException;
import org.apache.beam.sdk.extensions.python.PythonService;

/** Sluice's expansion service, in a Python that already has Beam. */
final class LoopbackExpansion implements AutoCloseable {
  private final Process process;
  private final int port;

  LoopbackExpansion(String python) throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    process =
        new ProcessBuilder(python, "-c", PythonSources.expansionService(port))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      PythonService.waitForPort("127.0.0.1", port, 120_000);
    } catch (TimeoutException | InterruptedException e) {
      throw new IOException(e);
    }
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
