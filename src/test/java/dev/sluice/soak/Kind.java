package dev.sluice.soak;

import static dev.sluice.cli.Events.event;

import com.google.common.primitives.Bytes;
import dev.sluice.cli.Events;

/** What a message is, and so where it must end. */
enum Kind {
  GOOD(true, ""),
  MALFORMED(false, "parse"),
  UNCONVERTIBLE(false, "convert"),
  UNKNOWN_FIELD(true, "unknown-fields"),
  RAISES(false, "udf"),
  REFUSED(false, "write"),
  /** Past the limit on values, and too large for its dead letter to be published whole. */
  OVERSIZED(false, "parse");

  static final String UDF =
      """
      if row['note'] == 'raise':
          raise ValueError('told to')
      return text\
      """;

  /** With this, BigQuery and a local table both refuse a row from 1970. */
  static final String PARTITION_FLAG = "--partitionField=at";

  private static final int OVERSIZED_BYTES = 7_000_000;
  private static final byte PARTS_TAG = 0x32;

  final boolean lands;

  /** Of its dead letter; empty if it has none. */
  final String stage;

  Kind(boolean lands, String stage) {
    this.lands = lands;
    this.stage = stage;
  }

  static String note(int id) {
    return "event " + id;
  }

  byte[] data(int id) {
    String fields = "id: " + id + " note: '" + note(id) + "'";
    return switch (this) {
      case GOOD -> event(fields);
      case MALFORMED -> Bytes.concat(event(fields), Events.truncated());
      case UNCONVERTIBLE -> event(fields + " at { seconds: 253402300800 }");
      case UNKNOWN_FIELD -> Events.withUnknownField(fields);
      case RAISES -> event("id: " + id + " note: 'raise'");
      case REFUSED -> event(fields + " at { seconds: 1 }");
      case OVERSIZED -> Bytes.concat(event(fields), emptyParts());
    };
  }

  private static byte[] emptyParts() {
    byte[] parts = new byte[OVERSIZED_BYTES];
    for (int i = 0; i < parts.length; i += 2) {
      parts[i] = PARTS_TAG;
    }
    return parts;
  }
}
