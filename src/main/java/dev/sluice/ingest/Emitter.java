package dev.sluice.ingest;

import dev.sluice.ingest.Converter.Converted;
import dev.sluice.ingest.Converter.Failed;
import dev.sluice.ingest.Converter.Outcome;
import dev.sluice.io.Counters;
import dev.sluice.io.DeadLetterFormat;
import dev.sluice.io.Stage;
import org.apache.beam.sdk.values.TupleTag;

/** Beam's two ways to emit, within an element and at the end of a bundle, which share no type. */
interface Emitter {
  <T> void emit(TupleTag<T> tag, T value);

  /** Sends an outcome to the output of {@link ConvertMessages} where it belongs. */
  default void route(Outcome outcome, DeadLetterFormat letters) {
    if (outcome instanceof Failed failed) {
      emit(
          failed.letter().stage() == Stage.UDF
              ? ConvertMessages.UDF_DEAD_LETTERS
              : ConvertMessages.DEAD_LETTERS,
          letters.toMessage(failed.letter()));
    } else if (outcome instanceof Converted converted) {
      if (converted.rows().rows().isEmpty()) {
        Counters.FILTERED.add(1);
      }
      emit(ConvertMessages.ROWS, converted.rows());
    }
  }
}
