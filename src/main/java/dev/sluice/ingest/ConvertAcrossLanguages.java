package dev.sluice.ingest;

import static dev.sluice.ingest.ConvertMessages.DEAD_LETTERS;
import static dev.sluice.ingest.ConvertMessages.ROWS;
import static dev.sluice.ingest.ConvertMessages.UDF_DEAD_LETTERS;
import static java.util.Objects.requireNonNull;

import dev.sluice.ingest.UdfStages.Call;
import dev.sluice.ingest.UdfStages.Prepared;
import dev.sluice.ingest.UdfStages.Settled;
import dev.sluice.io.DeadLetterFormat;
import dev.sluice.io.Message;
import dev.sluice.io.MessageCoder;
import dev.sluice.io.MessageRows;
import dev.sluice.udf.PythonSources;
import dev.sluice.udf.Udf;
import dev.sluice.udf.UdfEnvelope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.extensions.python.PythonExternalTransform;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.util.PythonCallableSource;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * {@link ConvertMessages} through a UDF on the runner's Python workers. An element that crosses is
 * a whole batch, since Beam's cost is by the element.
 */
final class ConvertAcrossLanguages extends PTransform<PCollection<Message>, PCollectionTuple> {
  private static final long serialVersionUID = 1L;
  private static final TupleTag<byte[]> REQUESTS = new TupleTag<>("requests");

  private final LiveConversion.Spec conversion;
  private final DeadLetterFormat letters;

  ConvertAcrossLanguages(LiveConversion.Spec conversion, DeadLetterFormat letters) {
    this.conversion = conversion;
    this.letters = letters;
  }

  @Override
  public PCollectionTuple expand(PCollection<Message> messages) {
    PCollectionTuple prepared =
        messages.apply(
            "Prepare",
            ParDo.of(new PrepareFn(conversion, letters))
                .withOutputTags(REQUESTS, TupleTagList.of(DEAD_LETTERS)));
    PCollection<byte[]> requests = prepared.get(REQUESTS).setCoder(ByteArrayCoder.of());
    PCollection<byte[]> replies =
        ExpansionService.with(
            messages.getPipeline().getOptions(),
            address -> requests.apply("CallUdf", callUdf(address)));
    PCollectionTuple finished =
        ConvertMessages.applyWithOutcomes(replies, "Finish", new FinishFn(conversion, letters));
    PCollection<Message> deadLetters =
        PCollectionList.of(prepared.get(DEAD_LETTERS).setCoder(MessageCoder.INSTANCE))
            .and(finished.get(DEAD_LETTERS))
            .apply("GatherDeadLetters", Flatten.pCollections());
    return PCollectionTuple.of(ROWS, finished.get(ROWS))
        .and(DEAD_LETTERS, deadLetters)
        .and(UDF_DEAD_LETTERS, finished.get(UDF_DEAD_LETTERS));
  }

  /** No extra packages are named here: Beam would build a new venv for them at each launch. */
  private static PTransform<PCollection<byte[]>, PCollection<byte[]>> callUdf(
      String expansionService) {
    return PythonExternalTransform.<PCollection<byte[]>, PCollection<byte[]>>from(
            "__constructor__", expansionService)
        .withKwarg("source", PythonCallableSource.of(PythonSources.beamTransform()))
        .withKwarg("host_source", PythonSources.host())
        .withOutputCoder(ByteArrayCoder.of());
  }

  static final class PrepareFn extends BatchFn<byte[]> {
    private static final long serialVersionUID = 1L;

    private final DeadLetterFormat letters;

    @SuppressWarnings("NullAway.Init") // Set by use, at setup.
    private transient UdfStages stages;

    private final Udf udfAtLaunch;
    private transient @Nullable Udf udf;

    PrepareFn(LiveConversion.Spec conversion, DeadLetterFormat letters) {
      super(conversion);
      this.udfAtLaunch = requireNonNull(conversion.atLaunch().udf());
      this.letters = letters;
    }

    @Override
    void use(Conversion conversion) {
      stages = new UdfStages(conversion);
      udf = conversion.udf();
    }

    @Override
    int batchBytes() {
      return UdfStages.BATCH_BYTES;
    }

    @Override
    boolean hasUnknownField(Message message) {
      return stages.hasUnknownField(message);
    }

    @Override
    void process(List<Message> messages, Emitter out) {
      List<Call> calls = new ArrayList<>();
      long jsonBytes = 0;
      for (Message message : messages) {
        // Only Python can tell whether the function takes a context, so each call has one.
        Prepared next = stages.prepare(message, true);
        if (next instanceof Call call) {
          calls.add(call);
          jsonBytes += call.input().json().length;
        } else if (next instanceof Settled settled) {
          out.route(settled.failure(), letters);
        }
        if (jsonBytes >= UdfStages.MAX_BATCH_JSON_BYTES) {
          send(calls, out);
          calls.clear();
          jsonBytes = 0;
        }
      }
      if (!calls.isEmpty()) {
        send(calls, out);
      }
    }

    private void send(List<Call> calls, Emitter out) {
      out.emit(
          REQUESTS,
          UdfEnvelope.encodeRequest(
              requireNonNull(udf),
              udfAtLaunch,
              calls.stream().map(Call::input).toList(),
              calls.stream().map(call -> Receipts.encode(call.pending())).toList()));
    }
  }

  static final class FinishFn extends FollowingFn<byte[], MessageRows> {
    private static final long serialVersionUID = 1L;

    private final DeadLetterFormat letters;

    @SuppressWarnings("NullAway.Init") // Set by use, at setup.
    private transient UdfStages stages;

    FinishFn(LiveConversion.Spec conversion, DeadLetterFormat letters) {
      super(conversion);
      this.letters = letters;
    }

    @Override
    void use(Conversion conversion) {
      stages = new UdfStages(conversion);
    }

    @ProcessElement
    public void finish(ProcessContext context) {
      Emitter out = context::output;
      AtomicBoolean looked = new AtomicBoolean();
      UdfEnvelope.decodeReply(
          context.element(),
          (receipt, result) -> {
            UdfStages.Pending call = Receipts.decode(receipt);
            // The message may have been prepared on a worker that already has a newer descriptor.
            if (!looked.get()
                && call.unknownField() == null
                && followsSchema()
                && stages.hasUnknownField(call.message())) {
              lookAfter(System.currentTimeMillis());
              looked.set(true);
            }
            out.route(stages.finish(call, result), letters);
          });
    }
  }
}
