package dev.sluice.udf;

import static com.google.common.base.Preconditions.checkState;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a UDF in Python subprocesses. One thread at a time may call it; any thread may close it. */
public final class UdfProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(UdfProcess.class);

  /** Larger batches go in parts: three processes hold a copy, and large ones cost page faults. */
  private static final int MAX_REQUEST_BYTES = 256 << 10;

  private static final FailsafeExecutor<Object> WITH_RESTARTS =
      Failsafe.with(
          RetryPolicy.builder()
              .handle(IOException.class)
              .withMaxRetries(3)
              .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(1))
              .onRetry(
                  retry ->
                      LOG.warn("Restarting the UDF: {}", retry.getLastException().getMessage()))
              .build());

  private final Udf udf;
  private final String python;
  private final boolean wantsContext;
  private @Nullable HostConnection host;
  private boolean closed;

  private UdfProcess(Udf udf, String python) throws IOException {
    this.udf = udf;
    this.python = python;
    this.host = new HostConnection(python);
    this.wantsContext = host.load(udf);
  }

  /**
   * Starts the {@code python3} on the PATH, installs the requirements and loads the file.
   *
   * @throws RefusedException if there is no usable Python, or the function cannot be loaded
   */
  public static UdfProcess start(Udf udf) {
    return start(udf, "python3");
  }

  static UdfProcess start(Udf udf, String python) {
    try {
      return new UdfProcess(udf, python);
    } catch (IOException e) {
      throw new RefusedException(
          "%s needs Python 3.9 or later as %s on the PATH: %s"
              .formatted(udf.fileName(), python, e.getMessage()),
          e);
    }
  }

  /** Whether the function reads {@link UdfInput#context()}. If not, callers need not build it. */
  public boolean wantsContext() {
    return wantsContext;
  }

  /**
   * Gives {@code results} exactly one result per input, with the input's index, in order and on
   * this thread. What {@code results} throws ends the batch and is passed on. This object stays
   * usable after any exception.
   *
   * @throws UncheckedIOException if Python keeps dying with no message to blame: an outage
   */
  public void call(List<UdfInput> batch, ObjIntConsumer<UdfResult> results) {
    Delivery delivery = new Delivery(results);
    while (delivery.count < batch.size()) {
      int end = endOfRequest(batch, delivery.count);
      try {
        WITH_RESTARTS.run(() -> exchange(batch, end, delivery));
      } catch (FailsafeException e) {
        if (e.getCause() instanceof IOException cause) {
          throw new UncheckedIOException(
              "Cannot keep " + udf.fileName() + " running: " + cause.getMessage(), cause);
        }
        throw e;
      }
    }
  }

  /** Ends Python and what the UDF started. A call in progress throws. */
  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private static int endOfRequest(List<UdfInput> batch, int start) {
    int end = start;
    for (long bytes = 0; end < batch.size() && bytes < MAX_REQUEST_BYTES; end++) {
      bytes += UdfBatchCodec.sizeOf(batch.get(end));
    }
    return end;
  }

  private void exchange(List<UdfInput> batch, int end, Delivery delivery) throws IOException {
    boolean finished = false;
    try {
      HostConnection connection = connect();
      connection.send(UdfBatchCodec.encodeBatch(batch.subList(delivery.count, end)));
      while (delivery.count < end) {
        UdfBatchCodec.decodeResults(connection.receive(), delivery);
      }
      finished = true;
    } finally {
      // Results left unread would be taken for those of the next batch.
      if (!finished) {
        disconnect();
      }
    }
  }

  private HostConnection connect() throws IOException {
    HostConnection started;
    synchronized (this) {
      checkState(!closed, "the UDF process is closed");
      if (host != null) {
        return host;
      }
      started = new HostConnection(python);
      host = started;
    }
    try {
      started.load(udf);
    } catch (RefusedException e) {
      // The file loaded at launch, so something that it depends on is down.
      throw new IOException(e.getMessage(), e);
    }
    return started;
  }

  private synchronized void disconnect() {
    if (host != null) {
      host.close();
      host = null;
    }
  }

  /** Numbers the results of a batch, across restarts. */
  private static final class Delivery implements Consumer<UdfResult> {
    private final ObjIntConsumer<UdfResult> results;
    private int count;

    Delivery(ObjIntConsumer<UdfResult> results) {
      this.results = results;
    }

    @Override
    public void accept(UdfResult result) {
      results.accept(result, count++);
    }
  }
}
