package dev.sluice.ingest;

import com.google.common.util.concurrent.RateLimiter;
import dev.sluice.ingest.Converter.Converted;
import dev.sluice.ingest.Converter.Failed;
import dev.sluice.ingest.Converter.Outcome;
import dev.sluice.io.DeadLetter;
import dev.sluice.io.Message;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Stage;
import dev.sluice.proto.MalformedMessageException;
import dev.sluice.table.BadValueException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verdicts that conversions with and without a UDF share. */
final class Outcomes {
  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);
  private static final RateLimiter BUG_REPORTS = RateLimiter.create(1 / 60.0);

  private Outcomes() {}

  /** The message's failure, if it has an unknown field and the policy is to reject it. */
  static @Nullable Failed rejection(
      Message message, @Nullable String unknownField, UnknownFields policy) {
    return unknownField != null && policy == UnknownFields.REJECT
        ? new Failed(DeadLetter.of(message, Stage.UNKNOWN_FIELDS, unknownField))
        : null;
  }

  static Outcome converted(
      Message message, List<byte[]> rows, @Nullable String unknownField, UnknownFields policy) {
    return new Converted(
        new MessageRows(message, rows, policy == UnknownFields.COPY ? unknownField : null));
  }

  /** Even a bug becomes a dead letter, since a bundle that throws is retried forever. */
  static DeadLetter letter(Message message, RuntimeException failure) {
    if (failure instanceof MalformedMessageException || failure instanceof BadValueException) {
      return DeadLetter.of(
          message,
          failure instanceof BadValueException ? Stage.CONVERT : Stage.PARSE,
          String.valueOf(failure.getMessage()));
    }
    if (BUG_REPORTS.tryAcquire()) {
      LOG.error(
          "A fault in Sluice made a dead letter of {}: {} at {}",
          message,
          failure.getClass().getName(),
          Arrays.toString(failure.getStackTrace()));
    }
    return DeadLetter.of(
        message, Stage.CONVERT, "a fault in Sluice, which should be reported: " + failure);
  }
}
