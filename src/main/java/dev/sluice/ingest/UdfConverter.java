package dev.sluice.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.io.DeadLetter;
import dev.sluice.io.Message;
import dev.sluice.io.MessageJson;
import dev.sluice.io.Stage;
import dev.sluice.proto.JsonPlan;
import dev.sluice.proto.WirePlan;
import dev.sluice.table.BadValueException;
import dev.sluice.table.JsonText;
import dev.sluice.udf.UdfInput;
import dev.sluice.udf.UdfProcess;
import dev.sluice.udf.UdfResult;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Converts through the UDF: wire to JSON, a batch at a time through Python, and JSON to rows. */
final class UdfConverter implements Converter {
  private static final int BATCH_BYTES = 256 << 10;

  /** JSON can be many times its message, so a batch is also cut by the size of that. */
  private static final int MAX_CALL_JSON_BYTES = 4 << 20;

  private static final int MAX_ROWS = 100_000;
  private static final int MAX_ROW_BYTES = 64 << 20;

  /** A message that waits for its result, or behind others that do. */
  private sealed interface Waiting {}

  private record Call(Message message, UdfInput input, @Nullable String unknownField)
      implements Waiting {}

  private record Settled(Outcome outcome) implements Waiting {}

  private final UnknownFields policy;
  private final WirePlan<byte[]> toJson;
  private final JsonPlan<byte[]> toRows;
  private final UdfProcess python;

  UdfConverter(Conversion conversion, UdfProcess python) {
    this.policy = conversion.unknownFields();
    this.toJson = WirePlan.toJson(conversion.schema(), conversion.settings());
    this.toRows =
        new JsonPlan<>(
            conversion.schema(),
            conversion.settings(),
            conversion.layout(),
            conversion.encoding().newWriter());
    this.python = python;
  }

  @Override
  public int batchBytes() {
    return BATCH_BYTES;
  }

  @Override
  public void convert(List<Message> messages, Consumer<Outcome> outcomes) {
    Deque<Waiting> queue = new ArrayDeque<>();
    List<UdfInput> inputs = new ArrayList<>();
    long jsonBytes = 0;
    for (int i = 0; i < messages.size(); i++) {
      Waiting next = prepare(messages.get(i));
      queue.add(next);
      if (next instanceof Call call) {
        inputs.add(call.input());
        jsonBytes += call.input().json().length;
      }
      if (jsonBytes >= MAX_CALL_JSON_BYTES || i == messages.size() - 1) {
        python.call(
            inputs,
            (result, index) -> {
              releaseSettled(queue, outcomes);
              outcomes.accept(finish((Call) queue.remove(), result));
            });
        releaseSettled(queue, outcomes);
        inputs.clear();
        jsonBytes = 0;
      }
    }
  }

  private static void releaseSettled(Deque<Waiting> queue, Consumer<Outcome> outcomes) {
    while (queue.peek() instanceof Settled settled) {
      queue.remove();
      outcomes.accept(settled.outcome());
    }
  }

  private Waiting prepare(Message message) {
    try {
      byte[] json = toJson.convert(message.data());
      String unknownField = toJson.unknownField();
      Failed rejection = Outcomes.rejection(message, unknownField, policy);
      return rejection != null
          ? new Settled(rejection)
          : new Call(
              message,
              new UdfInput(json, python.wantsContext() ? context(message) : null),
              unknownField);
    } catch (RuntimeException e) {
      return new Settled(new Failed(Outcomes.letter(message, e)));
    }
  }

  private static byte[] context(Message message) {
    return MessageJson.toJson(message).without("data").toString().getBytes(UTF_8);
  }

  private Outcome finish(Call call, UdfResult result) {
    if (result instanceof UdfResult.Failure failure) {
      return new Failed(
          udfLetter(call, failure.description()).withExceptionMessage(failure.message()));
    }
    BoundedRows rows = new BoundedRows();
    for (byte[] text : ((UdfResult.Rows) result).texts()) {
      try {
        toRows.convert(text, rows);
      } catch (IOException e) {
        String start = new String(text, 0, Math.min(text.length, 400), UTF_8);
        return new Failed(
            udfLetter(
                call,
                "the function returned "
                    + BadValueException.quote(start)
                    + ", which is not a JSON row: "
                    + JsonText.describe(e)));
      } catch (RuntimeException e) {
        return new Failed(Outcomes.letter(call.message(), e).withJson(() -> text));
      }
    }
    return Outcomes.converted(call.message(), rows.rows, call.unknownField(), policy);
  }

  private static DeadLetter udfLetter(Call call, String error) {
    return DeadLetter.of(call.message(), Stage.UDF, error).withJson(() -> call.input().json());
  }

  @Override
  public void close() {
    python.close();
  }

  /** Python limits what a function returns, but cannot see into a text that holds an array. */
  private static final class BoundedRows implements Consumer<byte[]> {
    final List<byte[]> rows = new ArrayList<>(1);
    private long bytes;

    @Override
    public void accept(byte[] row) {
      bytes += row.length;
      if (rows.size() == MAX_ROWS || bytes > MAX_ROW_BYTES) {
        throw new BadValueException(
            "the function's result is past the limit of %,d rows or 64 MiB; return less for one message"
                .formatted(MAX_ROWS));
      }
      rows.add(row);
    }
  }
}
