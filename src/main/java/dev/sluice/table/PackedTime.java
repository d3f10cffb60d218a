package dev.sluice.table;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** The Storage Write API's bit fields for TIME and DATETIME. */
final class PackedTime {
  private PackedTime() {}

  static long pack(LocalTime time) {
    return (long) time.getHour() << 32
        | (long) time.getMinute() << 26
        | (long) time.getSecond() << 20
        | time.getNano() / 1000;
  }

  static long pack(LocalDateTime time) {
    return (long) time.getYear() << 46
        | (long) time.getMonthValue() << 42
        | (long) time.getDayOfMonth() << 37
        | pack(time.toLocalTime());
  }

  static long microsOfDay(long packed) {
    long seconds =
        (packed >> 32 & 0x1F) * 3600 + (packed >> 26 & 0x3F) * 60 + (packed >> 20 & 0x3F);
    return seconds * Times.MICROS_PER_SECOND + (packed & 0xFFFFF);
  }

  static long epochMicros(long packed) {
    LocalDate date =
        LocalDate.of((int) (packed >> 46), (int) (packed >> 42 & 0xF), (int) (packed >> 37 & 0x1F));
    return date.toEpochDay() * Times.MICROS_PER_DAY + microsOfDay(packed);
  }
}
