package dev.sluice.proto;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.sluice.table.BadValueException;
import dev.sluice.table.ByteSink;
import dev.sluice.table.Decimals;
import dev.sluice.table.Floats;
import dev.sluice.table.JsonReaders;
import dev.sluice.table.JsonText;
import dev.sluice.table.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Encodes scalars in the wire format, leaving out the defaults that protobuf leaves out. */
final class ScalarEncoder {
  private static final int MAX_INTEGER_DIGITS = 20;

  private final ByteSink wire;

  ScalarEncoder(ByteSink wire) {
    this.wire = wire;
  }

  void putTag(int tag) {
    wire.putVarint(Integer.toUnsignedLong(tag));
  }

  /** Encodes the parser's current value or key. */
  void putField(MessageField field, JsonParser in) throws IOException {
    switch (field.kind) {
      case STRING -> putField(field, JsonText.utf8(text(field, in)));
      case BYTES -> putField(field, Values.parseBase64(text(field, in)));
      default -> putField(field, bits(field, in));
    }
  }

  void putField(MessageField field, byte[] bytes) {
    if (bytes.length > 0 || keepsDefault(field)) {
      putTag(field.tag);
      wire.putVarint(bytes.length);
      wire.put(bytes);
    }
  }

  void putField(MessageField field, long bits) {
    if (bits != 0 || keepsDefault(field)) {
      putTag(field.tag);
      putBits(field, bits);
    }
  }

  void putPacked(MessageField field, JsonParser in) throws IOException {
    putBits(field, bits(field, in));
  }

  private static boolean keepsDefault(MessageField field) {
    return field.hasPresence
        || field.repeated
        || field.descriptor.getContainingType().getOptions().getMapEntry();
  }

  private void putBits(MessageField field, long bits) {
    switch (WireFormat.getTagWireType(field.tag)) {
      case WireFormat.WIRETYPE_FIXED32 -> wire.putLittleEndian(bits, Integer.BYTES);
      case WireFormat.WIRETYPE_FIXED64 -> wire.putLittleEndian(bits, Long.BYTES);
      default -> wire.putVarint(bits);
    }
  }

  private static long bits(MessageField field, JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_NULL && field.takesJsonNull()) {
      return 0;
    }
    String text = text(field, in);
    return switch (field.type) {
      case DOUBLE -> Double.doubleToLongBits(Floats.parse(text));
      case FLOAT -> {
        double wide = Floats.parse(text);
        // From the text, as rounding twice can give the next float.
        float value = Double.isFinite(wide) ? Float.parseFloat(text.strip()) : (float) wide;
        if (Double.isFinite(wide) && Float.isInfinite(value)) {
          throw notA(field, in);
        }
        yield Float.floatToIntBits(value);
      }
      case BOOL -> Values.parseBoolean(text) ? 1 : 0;
      case ENUM -> {
        Integer number = field.enumNames().number(text);
        yield number != null ? number : integer(field, in, Integer.SIZE, true);
      }
      case INT32, SFIXED32 -> integer(field, in, Integer.SIZE, true);
      case INT64, SFIXED64 -> integer(field, in, Long.SIZE, true);
      case UINT32, FIXED32 -> integer(field, in, Integer.SIZE, false);
      case UINT64, FIXED64 -> integer(field, in, Long.SIZE, false);
      case SINT32 -> CodedOutputStream.encodeZigZag64(integer(field, in, Integer.SIZE, true));
      case SINT64 -> CodedOutputStream.encodeZigZag64(integer(field, in, Long.SIZE, true));
      case STRING, BYTES, MESSAGE, GROUP ->
          throw new IllegalArgumentException(field.name + " is not a number");
    };
  }

  private static long integer(MessageField field, JsonParser in, int width, boolean signed)
      throws IOException {
    if (Decimals.isDecimal(in.getText())) {
      BigDecimal number = new BigDecimal(in.getText()).stripTrailingZeros();
      // The digits are counted first: expanding 1e999999999 would take hours.
      if (number.scale() <= 0 && Decimals.wholeDigits(number) <= MAX_INTEGER_DIGITS) {
        BigInteger whole = number.toBigInteger();
        if (signed
            ? whole.bitLength() < width
            : whole.signum() >= 0 && whole.bitLength() <= width) {
          return whole.longValue();
        }
      }
    }
    throw notA(field, in);
  }

  private static String text(MessageField field, JsonParser in) throws IOException {
    if (in.currentToken().isStructStart() || in.currentToken() == JsonToken.VALUE_NULL) {
      throw notA(field, in);
    }
    return in.getText();
  }

  private static BadValueException notA(MessageField field, JsonParser in) throws IOException {
    return new BadValueException(
        JsonReaders.describe(in) + " does not fit a field of type " + field.typeText());
  }
}
