package dev.sluice.ingest;

import dev.sluice.io.Batch;
import dev.sluice.io.Counters;
import dev.sluice.io.Message;
import java.time.Instant;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * The first step of a conversion: counts messages, and takes those of a bundle in batches. A
 * message with an unknown field waits for a look at the descriptor, and those behind it wait too,
 * which keeps their order and lets one look serve them all.
 */
abstract class BatchFn<OutputT> extends FollowingFn<Message, OutputT> {
  private static final long serialVersionUID = 1L;
  private static final int MAX_WAITING_BYTES = 16 << 20;
  private static final long NOT_WAITING = Long.MIN_VALUE;

  /** How far this machine's clock may be ahead of Pub/Sub's. */
  private static final long CLOCK_SKEW_MILLIS = 10_000;

  private transient @Nullable Batch<Message> batch;
  private transient long newestWaitingMillis;
  private transient long timestampMillis;

  BatchFn(LiveConversion.Spec spec) {
    super(spec);
  }

  /** How many bytes of messages are worth gathering for one {@link #process}. */
  abstract int batchBytes();

  abstract boolean hasUnknownField(Message message);

  /** Takes a batch that is never empty. */
  abstract void process(List<Message> messages, Emitter out);

  @ProcessElement
  public void gather(ProcessContext context) {
    Message message = context.element();
    timestampMillis = context.timestamp().getMillis();
    if (batch == null) {
      batch = new Batch<>(batchBytes());
      newestWaitingMillis = NOT_WAITING;
    }
    if (newestWaitingMillis != NOT_WAITING) {
      newestWaitingMillis = Math.max(newestWaitingMillis, latestPublishMillis(message));
    } else if (followsSchema() && hasUnknownField(message)) {
      flush(context::output);
      batch = new Batch<>(MAX_WAITING_BYTES);
      newestWaitingMillis = latestPublishMillis(message);
    }
    if (batch.add(message, message.data().length)) {
      flush(context::output);
    }
  }

  /**
   * A backlog need not wait. A local topic takes any time that it is given, so that proves nothing.
   */
  private static long latestPublishMillis(Message message) {
    long now = System.currentTimeMillis();
    Instant published = message.publishTime();
    return published == null || message.position() != null
        ? now
        : Math.min(now, published.toEpochMilli() + CLOCK_SKEW_MILLIS);
  }

  @FinishBundle
  public void finish(FinishBundleContext context) {
    org.joda.time.Instant timestamp = org.joda.time.Instant.ofEpochMilli(timestampMillis);
    flush(
        new Emitter() {
          @Override
          public <T> void emit(TupleTag<T> tag, T value) {
            context.output(tag, value, timestamp, GlobalWindow.INSTANCE);
          }
        });
  }

  private void flush(Emitter out) {
    List<Message> messages = batch == null ? List.of() : batch.take();
    batch = null;
    if (!messages.isEmpty()) {
      if (newestWaitingMillis != NOT_WAITING) {
        lookAfter(newestWaitingMillis);
      }
      Counters.READ.add(messages.size());
      process(messages, out);
    }
  }
}
