package dev.sluice.udf;

import java.util.List;

/** What one call of a UDF came to. */
public sealed interface UdfResult {
  /**
   * The UTF-8 of each string or dict that the function gave; none if it filtered the message out. A
   * text is unchecked: it should hold a JSON object or an array of them, but may hold any bytes.
   */
  record Rows(List<byte[]> texts) implements UdfResult {}

  /**
   * A call that raised, timed out, crashed the interpreter or passed a limit.
   *
   * @param message Python's {@code str(e)}, cut to 4 KB; may be empty
   * @param description the cause for a person, with its place or its cure
   */
  record Failure(String exceptionClass, String message, String description) implements UdfResult {}
}
