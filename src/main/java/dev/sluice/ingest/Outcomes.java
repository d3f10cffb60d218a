package dev.sluice.ingest;

import com.google.common.util.concurrent.RateLimiter;
import dev.sluice.ingest.Converter.Converted;
import dev.sluice.ingest.Converter.Failed;
import dev.sluice.ingest.Converter.Outcome;
import dev.sluice.io.DeadLetter;
import dev.sluice.io.Message;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Origin;
import dev.sluice.io.Stage;
import dev.sluice.proto.MalformedMessageException;
import dev.sluice.table.BadValueException;
import dev.sluice.table.RowLayout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last steps that conversions with and without a UDF share. For one thread. */
final class Outcomes {
  private static final Logger LOG = LoggerFactory.getLogger(Outcomes.class);
  private static final RateLimiter BUG_REPORTS = RateLimiter.create(1 / 60.0);

  private final UnknownFields policy;
  private final RowLayout layout;
  private final @Nullable MetadataColumns metadata;

  Outcomes(Conversion conversion) {
    this.policy = conversion.unknownFields();
    this.layout = conversion.layout();
    this.metadata =
        layout.reserved().isEmpty()
            ? null
            : new MetadataColumns(layout, conversion.encoding(), conversion.subscription());
  }

  /** The message's failure, if it has an unknown field and the policy is to reject it. */
  @Nullable Failed rejection(Message message, @Nullable String unknownField) {
    return unknownField != null && policy == UnknownFields.REJECT
        ? new Failed(DeadLetter.of(message, Stage.UNKNOWN_FIELDS, unknownField))
        : null;
  }

  Outcome converted(Message message, List<byte[]> rows, @Nullable String unknownField) {
    Origin origin = Origin.of(message);
    try {
      List<byte[]> due =
          origin.row() == DeadLetter.ALL_ROWS ? rows : replayedRow(rows, origin.row());
      return new Converted(
          new MessageRows(
              message,
              layout,
              metadata == null ? due : metadata.addTo(due, origin.message()),
              policy == UnknownFields.COPY ? unknownField : null));
    } catch (BadValueException e) {
      return new Failed(letter(message, e));
    }
  }

  private static List<byte[]> replayedRow(List<byte[]> rows, int index) {
    if (index >= rows.size()) {
      throw new BadValueException(
          "the replay is of row %d alone, counted from 0, but the message now gives %d; have the UDF return its rows in their first order"
              .formatted(index, rows.size()));
    }
    return List.of(rows.get(index));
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
