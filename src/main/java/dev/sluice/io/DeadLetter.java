package dev.sluice.io;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A message that failed, or that is kept as a copy, and why.
 *
 * @param row where BigQuery refused one of the message's several rows, its index; else {@link
 *     #ALL_ROWS}
 * @param rowsWritten the message's rows all landed, and this is a copy
 * @param exceptionMessage the cause as Google's template would give it
 * @param json what Google's template would send as the data, where there is such a thing
 */
public record DeadLetter(
    Message original,
    Stage stage,
    String error,
    int row,
    boolean rowsWritten,
    String exceptionMessage,
    Supplier<byte @Nullable []> json) {
  public static final int ALL_ROWS = -1;

  public static DeadLetter of(Message original, Stage stage, String error) {
    return new DeadLetter(original, stage, error, ALL_ROWS, false, error, () -> null);
  }

  /** The copy of a message whose rows landed without the fields that the descriptor lacks. */
  public static DeadLetter copyOf(Message original, String unknownField) {
    return new DeadLetter(
        original, Stage.UNKNOWN_FIELDS, unknownField, ALL_ROWS, true, unknownField, () -> null);
  }

  public DeadLetter forRow(int index) {
    return new DeadLetter(original, stage, error, index, rowsWritten, exceptionMessage, json);
  }

  public DeadLetter withExceptionMessage(String message) {
    return new DeadLetter(original, stage, error, row, rowsWritten, message, json);
  }

  public DeadLetter withJson(Supplier<byte @Nullable []> payload) {
    return new DeadLetter(original, stage, error, row, rowsWritten, exceptionMessage, payload);
  }
}
