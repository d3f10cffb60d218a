package dev.sluice.io;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * What a job has done, as Beam metrics and as totals for this process. An embedded Flink shows no
 * metrics until it ends, so the progress line reads the totals.
 */
public final class Counters {
  public static final String NAMESPACE = "sluice";

  private static final Map<String, Counters> BY_NAME = new ConcurrentHashMap<>();

  /** Messages. */
  public static final Counters READ = named("read");

  /** Rows. */
  public static final Counters WRITTEN = named("written");

  /** Messages for which the UDF gave no row. */
  public static final Counters FILTERED = named("filtered");

  /** Looks that found a descriptor, table or UDF which could not be put in force. */
  public static final Counters REFUSED_RELOADS = named("refused-reloads");

  /** The messages that {@link Latency} has timed, and the sum of their times. */
  public static final Counters TIMED = named("timed");

  public static final Counters LATENCY_MILLIS = named("timed-millis");

  private static final ImmutableMap<Stage, Counters> DEAD =
      Maps.toMap(EnumSet.allOf(Stage.class), stage -> named("dead-" + stage.label()));

  private final String name;
  private final Counter metric;
  private final LongAdder total = new LongAdder();

  private Counters(String name) {
    this.name = name;
    this.metric = Metrics.counter(NAMESPACE, name);
  }

  private static Counters named(String name) {
    return BY_NAME.computeIfAbsent(name, Counters::new);
  }

  public static Counters dead(Stage stage) {
    return requireNonNull(DEAD.get(stage));
  }

  /** This process's totals, by metric name. */
  public static Map<String, Long> totals() {
    return Map.copyOf(Maps.transformValues(BY_NAME, counter -> counter.total.sum()));
  }

  public String name() {
    return name;
  }

  public void add(long count) {
    metric.inc(count);
    total.add(count);
  }
}
