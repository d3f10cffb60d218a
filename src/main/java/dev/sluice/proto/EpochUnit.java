package dev.sluice.proto;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.sluice.table.BadValueException;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Decimals;
import dev.sluice.table.RefusedException;
import dev.sluice.table.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What an integer that holds a time counts since 1970. */
public enum EpochUnit {
  SECONDS(1),
  MILLIS(1000),
  MICROS(1_000_000),
  NANOS(1_000_000_000);

  private final long perSecond;

  EpochUnit(long perSecond) {
    this.perSecond = perSecond;
  }

  /** Reads {@code path:unit,...}. */
  public static ImmutableMap<String, EpochUnit> parseFields(String text) {
    Map<String, EpochUnit> units = new LinkedHashMap<>();
    for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.on(':').trimResults().splitToList(entry);
      EpochUnit unit =
          parts.size() == 2
              ? Enums.getIfPresent(EpochUnit.class, parts.get(1).toUpperCase(Locale.ROOT)).orNull()
              : null;
      if (unit == null) {
        throw new RefusedException(
            "--epochFields: \""
                + entry
                + "\" is not PATH:UNIT, where UNIT is seconds, millis, micros or nanos");
      }
      if (units.put(parts.get(0), unit) != null) {
        throw namedTwice(parts.get(0));
      }
    }
    return ImmutableMap.copyOf(units);
  }

  static RefusedException namedTwice(String path) {
    return new RefusedException("--epochFields names " + path + " twice; keep one");
  }

  /** For a count that a UDF wrote, which may have a fraction. */
  long toMicros(String count) {
    Long whole = Longs.tryParse(count);
    return whole != null
        ? toMicros(whole, false)
        : Times.epochMicros(
            Decimals.parse(count, ColumnType.TIMESTAMP)
                .scaleByPowerOfTen(-(int) Math.log10((double) perSecond)));
  }

  long toMicros(long count, boolean unsigned) {
    long seconds =
        unsigned ? Long.divideUnsigned(count, perSecond) : Math.floorDiv(count, perSecond);
    long rest =
        unsigned ? Long.remainderUnsigned(count, perSecond) : Math.floorMod(count, perSecond);
    if ((unsigned && seconds < 0) || !Times.inRange(seconds)) {
      throw new BadValueException(
          "%s %s from 1970 is outside the years 1 to 9999; check the unit in --epochFields"
              .formatted(
                  unsigned ? Long.toUnsignedString(count) : count,
                  name().toLowerCase(Locale.ROOT)));
    }
    return Times.epochMicros(seconds, rest * (Times.NANOS_PER_SECOND / perSecond));
  }
}
