package dev.sluice.ingest;

import dev.sluice.ingest.UdfStages.Call;
import dev.sluice.ingest.UdfStages.Prepared;
import dev.sluice.ingest.UdfStages.Settled;
import dev.sluice.io.Message;
import dev.sluice.udf.UdfInput;
import dev.sluice.udf.UdfProcess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Converts through a UDF that runs in a subprocess, a batch at a time. */
final class UdfConverter implements Converter {
  private final UdfStages stages;
  private final UdfProcess python;

  UdfConverter(UdfStages stages, UdfProcess python) {
    this.stages = stages;
    this.python = python;
  }

  @Override
  public int batchBytes() {
    return UdfStages.BATCH_BYTES;
  }

  @Override
  public boolean hasUnknownField(Message message) {
    return stages.hasUnknownField(message);
  }

  @Override
  public void convert(List<Message> messages, Consumer<Outcome> outcomes) {
    // A settled message waits behind the calls before it, to keep the outcomes in order.
    Deque<Prepared> queue = new ArrayDeque<>();
    List<UdfInput> inputs = new ArrayList<>();
    long jsonBytes = 0;
    for (int i = 0; i < messages.size(); i++) {
      Prepared next = stages.prepare(messages.get(i), python.wantsContext());
      queue.add(next);
      if (next instanceof Call call) {
        inputs.add(call.input());
        jsonBytes += call.input().json().length;
      }
      if (jsonBytes >= UdfStages.MAX_BATCH_JSON_BYTES || i == messages.size() - 1) {
        python.call(
            inputs,
            (result, index) -> {
              releaseSettled(queue, outcomes);
              outcomes.accept(stages.finish(((Call) queue.remove()).pending(), result));
            });
        releaseSettled(queue, outcomes);
        inputs.clear();
        jsonBytes = 0;
      }
    }
  }

  private static void releaseSettled(Deque<Prepared> queue, Consumer<Outcome> outcomes) {
    while (queue.peek() instanceof Settled settled) {
      queue.remove();
      outcomes.accept(settled.failure());
    }
  }

  @Override
  public void close() {
    python.close();
  }
}
