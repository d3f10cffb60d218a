package dev.sluice.proto;

import dev.sluice.table.BadValueException;
import dev.sluice.table.ByteSink;
import dev.sluice.table.Floats;
import dev.sluice.table.Times;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The range and the JSON text of {@code google.protobuf.Duration}. */
final class Durations {
  private static final long MAX_SECONDS = 315_576_000_000L;
  private static final Pattern TEXT = Pattern.compile("-?\\d{1,12}(?:\\.\\d{1,9})?s");

  private Durations() {}

  static void putText(ByteSink sink, long seconds, long nanos) {
    check(seconds, nanos);
    if (seconds < 0 || nanos < 0) {
      sink.put('-');
    }
    sink.putDecimal(Math.abs(seconds));
    Times.putFraction(sink, (int) Math.abs(nanos));
    sink.put('s');
  }

  /** The exact number of seconds in text such as {@code 1.500s}. */
  static BigDecimal parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      throw new BadValueException(
          BadValueException.quote(text)
              + " is not a valid Duration; expected seconds, as in 1.500s");
    }
    BigDecimal seconds = new BigDecimal(text.substring(0, text.length() - 1));
    check(seconds.longValue(), 0);
    return seconds;
  }

  /** Rounded once, from the exact decimal. */
  static double toSeconds(long seconds, long nanos) {
    check(seconds, nanos);
    return Floats.parse(BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9)).toString());
  }

  private static void check(long seconds, long nanos) {
    if (seconds < -MAX_SECONDS
        || seconds > MAX_SECONDS
        || Math.abs(nanos) >= Times.NANOS_PER_SECOND
        || Long.signum(seconds) * nanos < 0) {
      throw new BadValueException(
          "%d seconds and %d nanos is not a Duration, whose parts share a sign and stay within 10,000 years and one second"
              .formatted(seconds, nanos));
    }
  }
}
