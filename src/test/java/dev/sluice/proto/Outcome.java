package dev.sluice.proto;

import dev.sluice.table.BadValueException;
import java.io.IOException;
import java.util.stream.Stream;

/** A conversion's result, or its failure if that is one that a job turns into a dead letter. */
final class Outcome {
  static final String PARSE = "parse: ";
  static final String CONVERT = "convert: ";
  static final String NOT_JSON = "not JSON: ";

  interface Attempt {
    String run() throws IOException;
  }

  private Outcome() {}

  /** The result, or a failure's message after its kind. Any other exception passes through. */
  static String of(Attempt attempt) {
    try {
      return attempt.run();
    } catch (MalformedMessageException e) {
      return PARSE + e.getMessage();
    } catch (BadValueException e) {
      return CONVERT + e.getMessage();
    } catch (IOException e) {
      return NOT_JSON + e.getMessage();
    }
  }

  /** The outcome without a failure's wording, which may differ from one route to another. */
  static String withoutWording(String outcome) {
    return Stream.of(PARSE, CONVERT, NOT_JSON)
        .filter(outcome::startsWith)
        .findFirst()
        .orElse(outcome);
  }
}
