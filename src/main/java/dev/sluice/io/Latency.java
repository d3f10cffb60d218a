package dev.sluice.io;

import java.time.Instant;
import org.apache.beam.sdk.metrics.Distribution;
import org.apache.beam.sdk.metrics.Metrics;

/** The time from a message's publication to the write of its rows. */
public final class Latency {
  private static final Distribution MILLIS =
      Metrics.distribution(Counters.NAMESPACE, "publish-to-write-millis");

  private Latency() {}

  public static void record(MessageRows written, long nowMillis) {
    Instant published = written.original().publishTime();
    if (published != null && !written.rows().isEmpty()) {
      long millis = Math.max(0, nowMillis - published.toEpochMilli());
      MILLIS.update(millis);
      Counters.TIMED.add(1);
      Counters.LATENCY_MILLIS.add(millis);
    }
  }
}
