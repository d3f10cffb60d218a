package dev.sluice.ingest;

import dev.sluice.ingest.Converter.Converted;
import dev.sluice.ingest.Converter.Failed;
import dev.sluice.io.Batch;
import dev.sluice.io.Counters;
import dev.sluice.io.DeadLetterFormat;
import dev.sluice.io.Message;
import dev.sluice.io.MessageCoder;
import dev.sluice.io.MessageRows;
import dev.sluice.io.MessageRowsCoder;
import dev.sluice.io.Stage;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Splits messages into their rows, the UDF's failures and the other dead letters. */
final class ConvertMessages extends PTransform<PCollection<Message>, PCollectionTuple> {
  static final TupleTag<MessageRows> ROWS = new TupleTag<>("rows");
  static final TupleTag<Message> DEAD_LETTERS = new TupleTag<>("deadLetters");
  static final TupleTag<Message> UDF_DEAD_LETTERS = new TupleTag<>("udfDeadLetters");

  private static final long serialVersionUID = 1L;

  private final Conversion conversion;
  private final DeadLetterFormat letters;

  ConvertMessages(Conversion conversion, DeadLetterFormat letters) {
    this.conversion = conversion;
    this.letters = letters;
  }

  @Override
  public PCollectionTuple expand(PCollection<Message> messages) {
    PCollectionTuple outputs =
        messages.apply(
            "Convert",
            ParDo.of(new ConvertFn(conversion, letters))
                .withOutputTags(ROWS, TupleTagList.of(DEAD_LETTERS).and(UDF_DEAD_LETTERS)));
    outputs.get(ROWS).setCoder(MessageRowsCoder.INSTANCE);
    outputs.get(DEAD_LETTERS).setCoder(MessageCoder.INSTANCE);
    outputs.get(UDF_DEAD_LETTERS).setCoder(MessageCoder.INSTANCE);
    return outputs;
  }

  static final class ConvertFn extends DoFn<Message, MessageRows> {
    private static final long serialVersionUID = 1L;

    /** Beam's two ways to emit, within an element and at the end of a bundle, share no type. */
    private interface Output {
      <T> void emit(TupleTag<T> tag, T value);
    }

    private final Conversion conversion;
    private final DeadLetterFormat letters;
    private transient Converter converter;
    private transient Batch<Message> batch;
    private transient org.joda.time.Instant timestamp;

    ConvertFn(Conversion conversion, DeadLetterFormat letters) {
      this.conversion = conversion;
      this.letters = letters;
    }

    @Setup
    public void open() {
      converter = conversion.open();
      batch = new Batch<>(converter.batchBytes());
      timestamp = BoundedWindow.TIMESTAMP_MIN_VALUE;
    }

    @ProcessElement
    public void gather(ProcessContext context) {
      timestamp = context.timestamp();
      if (batch.add(context.element(), context.element().data().length)) {
        convert(context::output);
      }
    }

    @FinishBundle
    public void finish(FinishBundleContext context) {
      convert(
          new Output() {
            @Override
            public <T> void emit(TupleTag<T> tag, T value) {
              context.output(tag, value, timestamp, GlobalWindow.INSTANCE);
            }
          });
    }

    @Teardown
    public void close() {
      if (converter != null) {
        converter.close();
      }
    }

    private void convert(Output out) {
      List<Message> messages = batch.take();
      Counters.READ.add(messages.size());
      converter.convert(
          messages,
          outcome -> {
            if (outcome instanceof Failed failed) {
              out.emit(
                  failed.letter().stage() == Stage.UDF ? UDF_DEAD_LETTERS : DEAD_LETTERS,
                  letters.toMessage(failed.letter()));
            } else if (outcome instanceof Converted converted) {
              if (converted.rows().rows().isEmpty()) {
                Counters.FILTERED.add(1);
              }
              out.emit(ROWS, converted.rows());
            }
          });
    }
  }
}
