package dev.sluice.io;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.RateLimiter;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits out a fault of a whole service. The messages in hand stay unacknowledged, so none is lost
 * and none is dead-lettered for a fault that is not its own.
 */
public final class Outages {
  private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
  private static final int QUIET_ATTEMPTS = 2;
  private static final RateLimiter WARNINGS = RateLimiter.create(1 / 30.0);

  private Outages() {}

  /**
   * Calls {@code attempt} until it throws no IOException. {@code action} completes "Cannot ...".
   */
  public static <T> T outlast(String action, CheckedSupplier<T> attempt) {
    RetryPolicy<T> policy =
        RetryPolicy.<T>builder()
            .handle(List.of(IOException.class, UncheckedIOException.class))
            .abortIf((result, failure) -> failure != null && Thread.currentThread().isInterrupted())
            .withMaxRetries(-1)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(15))
            .withJitter(0.25)
            .onFailedAttempt(
                event -> {
                  if (event.getAttemptCount() > QUIET_ATTEMPTS && WARNINGS.tryAcquire()) {
                    LOG.warn(
                        "Cannot {}: {}. Holding the messages until it works.",
                        action,
                        describe(event.getLastException()));
                  }
                })
            .build();
    return Failsafe.with(policy).get(attempt);
  }

  /** The first line of the deepest cause, which is where client libraries put the reason. */
  public static String describe(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    String line = Strings.nullToEmpty(cause.getMessage()).lines().findFirst().orElse("");
    boolean onlyAName = !line.contains(" ") || cause instanceof FileSystemException;
    return onlyAName ? (cause.getClass().getSimpleName() + " " + line).strip() : line;
  }
}
