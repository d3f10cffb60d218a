package dev.sluice.ingest;

import dev.sluice.io.Batch;
import dev.sluice.io.Counters;
import dev.sluice.io.Message;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;

/** The first step of a conversion: counts messages, and takes those of a bundle in batches. */
abstract class BatchFn<OutputT> extends DoFn<Message, OutputT> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("NullAway.Init") // Set at the start of each bundle.
  private transient Batch<Message> batch;

  private transient long timestampMillis;

  /** How many bytes of messages are worth gathering for one {@link #process}. */
  abstract int batchBytes();

  /** Takes a batch that is never empty. */
  abstract void process(List<Message> messages, Emitter out);

  @StartBundle
  public void start() {
    batch = new Batch<>(batchBytes());
  }

  @ProcessElement
  public void gather(ProcessContext context) {
    timestampMillis = context.timestamp().getMillis();
    if (batch.add(context.element(), context.element().data().length)) {
      flush(context::output);
    }
  }

  @FinishBundle
  public void finish(FinishBundleContext context) {
    Instant timestamp = Instant.ofEpochMilli(timestampMillis);
    flush(
        new Emitter() {
          @Override
          public <T> void emit(TupleTag<T> tag, T value) {
            context.output(tag, value, timestamp, GlobalWindow.INSTANCE);
          }
        });
  }

  private void flush(Emitter out) {
    List<Message> messages = batch.take();
    if (!messages.isEmpty()) {
      Counters.READ.add(messages.size());
      process(messages, out);
    }
  }
}
