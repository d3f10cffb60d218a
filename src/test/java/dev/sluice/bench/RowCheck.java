package dev.sluice.bench;

import com.google.common.base.Throwables;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sluice.proto.MalformedMessageException;
import dev.sluice.table.BadValueException;
import dev.sluice.table.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Proves, before any timing, that the two sides do the same work. */
record RowCheck(Descriptor messageType, Descriptor baselineRowType, Descriptor sluiceRowType) {

  /**
   * Returns the messages that both sides convert, and tells {@code warnings} of the others.
   *
   * @throws RowsDifferException if the rows of one differ
   */
  List<byte[]> convertedByBoth(
      List<byte[]> messages, Converter baseline, Converter sluice, Consumer<String> warnings)
      throws Exception {
    Failures baselineFailures = new Failures("the baseline");
    Failures sluiceFailures = new Failures("Sluice");
    List<byte[]> converted = new ArrayList<>();
    for (int number = 1; number <= messages.size(); number++) {
      byte[] payload = messages.get(number - 1);
      byte[] baselineRow = null;
      byte[] sluiceRow = null;
      try {
        baselineRow = baseline.convert(payload);
      } catch (Exception e) {
        baselineFailures.add(number, e);
      }
      try {
        sluiceRow = sluice.convert(payload);
      } catch (MalformedMessageException | BadValueException e) {
        sluiceFailures.add(number, e);
      }
      if (baselineRow != null && sluiceRow != null) {
        compare(number, baselineRow, sluiceRow);
        converted.add(payload);
      }
    }
    baselineFailures.report(messages.size(), warnings);
    sluiceFailures.report(messages.size(), warnings);
    if (converted.isEmpty()) {
      throw new RefusedException("there is nothing to time: no message is converted by both sides");
    }
    return converted;
  }

  private void compare(int number, byte[] baselineRow, byte[] sluiceRow)
      throws InvalidProtocolBufferException {
    RowComparison.compare(
        messageType,
        DynamicMessage.parseFrom(baselineRowType, baselineRow),
        DynamicMessage.parseFrom(sluiceRowType, sluiceRow),
        "the rows of message " + number + " differ at ");
  }

  private static final class Failures {
    private final String side;
    private int count;
    private String first = "";

    Failures(String side) {
      this.side = side;
    }

    void add(int number, Exception failure) {
      if (count++ == 0) {
        first = "message " + number + ": " + Throwables.getRootCause(failure).getMessage();
      }
    }

    void report(int total, Consumer<String> warnings) {
      if (count > 0) {
        warnings.accept(
            "bench: %s cannot convert %,d of %,d messages, which are not timed; the first is %s"
                .formatted(side, count, total, first));
      }
    }
  }
}
