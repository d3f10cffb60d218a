package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies what Python prints to the log, a line at a time, on a thread of its own. */
final class OutputLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.sluice.udf.output");

  /** Longer lines are split, so that output with no line break cannot fill the heap. */
  private static final int MAX_LINE_CHARS = 8192;

  /** A process that the UDF detached may hold the stream open for ever. */
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(1);

  private final Thread thread;
  private volatile String lastLine = "";

  OutputLog(InputStream output) {
    thread = new Thread(() -> copy(output), "sluice-udf-output");
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for the output of a process that has ended, and returns its last line, if any. */
  String drain() {
    Uninterruptibles.joinUninterruptibly(thread, DRAIN_TIMEOUT);
    return lastLine;
  }

  private void copy(InputStream output) {
    StringBuilder line = new StringBuilder();
    try (Reader reader = new BufferedReader(new InputStreamReader(output, UTF_8))) {
      for (int c = reader.read(); c >= 0; c = reader.read()) {
        if (c != '\n') {
          line.append((char) c);
        }
        if (c == '\n' || line.length() == MAX_LINE_CHARS) {
          flush(line);
        }
      }
    } catch (IOException e) {
      LOG.debug("Python's output was closed", e);
    }
    flush(line);
  }

  private void flush(StringBuilder line) {
    if (!line.isEmpty()) {
      lastLine = line.toString();
      LOG.info("{}", lastLine);
      line.setLength(0);
    }
  }
}
