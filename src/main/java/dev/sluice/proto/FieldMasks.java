package dev.sluice.proto;

import com.google.common.base.Ascii;
import dev.sluice.table.ByteSink;

/** The two spellings of a path in a {@code google.protobuf.FieldMask}. */
final class FieldMasks {
  private FieldMasks() {}

  /**
   * Writes a path as protoc makes JSON names. Capitals stay, which JsonFormat would lose: producers
   * often put JSON names in a mask.
   */
  static void putJsonPath(ByteSink sink, byte[] utf8, int offset, int length) {
    boolean capital = false;
    for (int i = offset; i < offset + length; i++) {
      char next = (char) (utf8[i] & 0xFF);
      if (next != '_') {
        sink.put(capital ? Ascii.toUpperCase(next) : next);
      }
      capital = next == '_';
    }
  }

  static void putProtoPath(ByteSink sink, byte[] utf8) {
    for (byte unit : utf8) {
      char next = (char) (unit & 0xFF);
      if (Ascii.isUpperCase(next)) {
        sink.put('_');
      }
      sink.put(Ascii.toLowerCase(next));
    }
  }
}
