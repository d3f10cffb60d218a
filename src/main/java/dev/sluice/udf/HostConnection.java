package dev.sluice.udf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.table.RefusedException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;

/**
 * One Python supervisor process, and the length-prefixed frames on its pipes. After an {@link
 * IOException} the process has ended and the connection is of no further use.
 */
final class HostConnection implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The host travels in the environment: a file could be left behind, or cleaned up too soon. */
  private static final String SOURCE_VARIABLE = "SLUICE_UDF_HOST";

  private static final String BOOTSTRAP =
      "import os, sys; sys.version_info < (3, 9) and sys.exit('found ' + sys.version.split()[0]); "
          + "sys.path[:] = filter(None, sys.path); "
          + "exec(compile(os.environ['"
          + SOURCE_VARIABLE
          + "'], 'sluice_udf_host.py', 'exec'))";

  /** Above any piece of results that the host sends, and below any text read as a length. */
  private static final int MAX_FRAME_BYTES = 32 << 20;

  private static final int EXIT_TIMEOUT_SEC = 5;

  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final OutputLog output;

  HostConnection(String python) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(python, "-B", "-c", BOOTSTRAP, "sluice-udf-supervisor");
    builder.environment().put(SOURCE_VARIABLE, PythonSources.host());
    process = builder.start();
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
    output = new OutputLog(process.getErrorStream());
  }

  /**
   * Loads the UDF, and returns whether it takes a context.
   *
   * @throws RefusedException if the file or function is at fault; the process has then ended
   */
  boolean load(Udf udf) throws IOException {
    send(udf.toJson());
    JsonNode reply = JSON.readTree(receive());
    if (reply.has("refusal")) {
      close();
      throw new RefusedException(reply.get("refusal").asText());
    }
    return reply.get("wantsContext").asBoolean();
  }

  void send(byte[] frame) throws IOException {
    try {
      requests.writeInt(frame.length);
      requests.write(frame);
      requests.flush();
    } catch (IOException e) {
      throw ended(e);
    }
  }

  byte[] receive() throws IOException {
    try {
      int length = replies.readInt();
      if (length >= 0 && length <= MAX_FRAME_BYTES) {
        byte[] frame = new byte[length];
        replies.readFully(frame);
        return frame;
      }
    } catch (IOException e) {
      throw ended(e);
    }
    close();
    throw new IOException("a wrapper script or sitecustomize.py printed to Python's stdout");
  }

  /** Ends the supervisor, which ends its worker first. Any thread may call it, more than once. */
  @Override
  public void close() {
    IOUtils.closeQuietly(requests);
    // Frees a supervisor that is blocked on writing results which nobody will read.
    IOUtils.closeQuietly(replies);
    if (!awaitExit()) {
      process.destroyForcibly();
      awaitExit();
    }
    output.drain();
  }

  private boolean awaitExit() {
    try {
      return process.waitFor(EXIT_TIMEOUT_SEC, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private IOException ended(IOException cause) {
    close();
    String status = process.isAlive() ? "" : " with status " + process.exitValue();
    String lastLine = output.drain();
    return new IOException(
        "Python ended" + status + (lastLine.isEmpty() ? "" : " after printing: " + lastLine),
        cause);
  }
}
