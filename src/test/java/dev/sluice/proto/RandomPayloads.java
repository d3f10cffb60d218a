package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Bytes;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes random payloads straight in the wire format, with every liberty that it allows: fields in
 * any order and more than once, packed or not, overlong varints and unknown fields.
 */
final class RandomPayloads {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    127,
    128,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    1L << 53,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] DOUBLES = {
    0,
    -0.0,
    0.1,
    -2.5,
    1e10,
    1e22,
    1e-7,
    Double.MIN_VALUE,
    Float.MAX_VALUE,
    Double.NaN,
    Double.NEGATIVE_INFINITY
  };
  private static final ImmutableList<String> TEXTS =
      ImmutableList.of(
          "",
          "a",
          "b",
          "12",
          "-0.5",
          "true",
          "2024-02-29",
          "null",
          "\"\\/\n\0\u007f\u2028",
          "Zoë 行 🎲",
          "x,".repeat(70));
  private static final ImmutableList<String> ANY_CONTENTS =
      ImmutableList.of(
          "t.Leaf",
          "t.Leaf",
          "google.protobuf.Any",
          "google.protobuf.Duration",
          "google.protobuf.Int64Value",
          "google.protobuf.Empty");
  private static final int MAX_DEPTH = 4;

  private final ProtoSchema schema;
  private final Random random;

  RandomPayloads(ProtoSchema schema, Random random) {
    this.schema = schema;
    this.random = random;
  }

  byte[] next() {
    return message(schema.message(), 0);
  }

  /** Cuts the bytes short, or changes, adds or removes a few. */
  static byte[] damage(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length + 1);
    byte[] head = Arrays.copyOf(bytes, at);
    byte[] tail =
        Arrays.copyOfRange(bytes, Math.min(bytes.length, at + random.nextInt(3)), bytes.length);
    return switch (random.nextInt(6)) {
      case 0 -> head;
      case 1 -> Bytes.concat(head, tail);
      case 2 -> Bytes.concat(head, new byte[] {(byte) random.nextInt(256)}, tail);
      default -> flipBit(bytes, random);
    };
  }

  private static byte[] flipBit(byte[] bytes, Random random) {
    byte[] copy = Arrays.copyOf(bytes, Math.max(1, bytes.length));
    copy[random.nextInt(copy.length)] ^= (byte) (1 << random.nextInt(8));
    return copy;
  }

  private byte[] message(Descriptor type, int depth) {
    return switch (type.getName()) {
      case "Timestamp" -> integers(random.nextLong(-62_135_596_800L, 253_402_300_800L), nanos());
      case "Duration" -> {
        long sign = random.nextLong(-1, 2);
        yield integers(
            sign * (random.nextLong(315_576_000_000L) >> random.nextInt(45)), sign * nanos());
      }
      case "Date" -> integers(random.nextInt(10_000), random.nextInt(1, 13), random.nextInt(1, 30));
      case "TimeOfDay" ->
          integers(random.nextInt(24), random.nextInt(60), random.nextInt(60), nanos());
      case "Decimal" -> text(1, pick(List.of("", "1.5", "-2e3", ".0000000005")));
      case "FieldMask" -> Bytes.concat(text(1, "a_b.c_de"), oneIn(2) ? text(1, "f") : new byte[0]);
      case "Any" -> any(depth);
      default -> fields(type, depth);
    };
  }

  private long nanos() {
    return random.nextInt(1000) * (long) pick(List.of(0, 1, 1000, 1_000_000, 1_000_999));
  }

  private byte[] any(int depth) {
    if (depth > MAX_DEPTH || oneIn(8)) {
      return new byte[0];
    }
    String name = pick(ANY_CONTENTS);
    return Bytes.concat(
        text(1, "type.googleapis.com/" + name),
        Protos.delimited(2, message(schema.pool().message(name), depth + 1)));
  }

  private byte[] fields(Descriptor type, int depth) {
    List<byte[]> parts = new ArrayList<>();
    for (FieldDescriptor field : Protos.fields(type)) {
      int count = field.isRequired() && !oneIn(30) ? 1 : pick(List.of(0, 0, 1, 1, 1, 2, 3));
      boolean nested = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
      if (field.isMapField() && depth == 0 && oneIn(8)) {
        count = 20;
      } else if (nested && random.nextInt(MAX_DEPTH) < depth) {
        count = 0;
      }
      for (int i = 0; i < count; i++) {
        parts.add(field(field, depth));
      }
    }
    if (oneIn(25)) {
      // Field 999 as a varint, fixed64, string, group and fixed32.
      parts.add(
          Protos.hex(
              pick(
                  List.of(
                      "b83e 01",
                      "b93e 0102030405060708",
                      "ba3e 01 ff",
                      "bb3e 0801 bc3e",
                      "bd3e 01020304"))));
    }
    Collections.shuffle(parts, random);
    return Bytes.concat(parts.toArray(byte[][]::new));
  }

  private byte[] field(FieldDescriptor field, int depth) {
    if (field.isPackable() && oneIn(2)) {
      return delimited(
          field,
          Bytes.concat(
              Stream.generate(() -> number(field))
                  .limit(random.nextInt(4))
                  .toArray(byte[][]::new)));
    }
    return switch (field.getType()) {
      case GROUP ->
          Bytes.concat(
              tag(field, WireFormat.WIRETYPE_START_GROUP),
              message(field.getMessageType(), depth + 1),
              tag(field, WireFormat.WIRETYPE_END_GROUP));
      case MESSAGE -> delimited(field, message(field.getMessageType(), depth + 1));
      case STRING -> delimited(field, pick(TEXTS).getBytes(UTF_8));
      case BYTES -> delimited(field, Arrays.copyOf(fixed(random.nextLong()), random.nextInt(6)));
      default -> Bytes.concat(tag(field, field.getLiteType().getWireType()), number(field));
    };
  }

  private byte[] number(FieldDescriptor field) {
    long bits =
        oneIn(3) ? EDGES[random.nextInt(EDGES.length)] : random.nextLong() >> random.nextInt(64);
    double real = oneIn(3) ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian() * 40;
    return switch (field.getType()) {
      case ENUM -> {
        boolean open =
            !field.legacyEnumFieldTreatedAsClosed() && field.getEnumType().getName().equals("E");
        yield varint(open && oneIn(5) ? 9 : pick(field.getEnumType().getValues()).getNumber());
      }
      case DOUBLE -> fixed(oneIn(9) ? bits : Double.doubleToLongBits(real));
      case FLOAT -> Arrays.copyOf(fixed(oneIn(4) ? bits : Float.floatToIntBits((float) real)), 4);
      case FIXED64, SFIXED64 -> fixed(bits);
      case FIXED32, SFIXED32 -> Arrays.copyOf(fixed(bits), 4);
      default -> varint(bits);
    };
  }

  private byte[] integers(long... values) {
    return Bytes.concat(
        IntStream.range(0, values.length)
            .mapToObj(i -> Bytes.concat(varint(8 * (i + 1L)), varint(values[i])))
            .toArray(byte[][]::new));
  }

  private static byte[] text(int number, String text) {
    return Protos.delimited(number, text.getBytes(UTF_8));
  }

  private byte[] delimited(FieldDescriptor field, byte[] content) {
    return Bytes.concat(
        tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED), varint(content.length), content);
  }

  private byte[] tag(FieldDescriptor field, int wireType) {
    return varint((long) field.getNumber() << 3 | wireType);
  }

  private byte[] varint(long value) {
    int shortest = CodedOutputStream.computeUInt64SizeNoTag(value);
    // Not padded to ten bytes, which Java misreads, so that more payloads can be compared.
    byte[] bytes = new byte[shortest < 10 && oneIn(15) ? random.nextInt(shortest, 10) : shortest];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) ((value >>> (7 * i) & 0x7F) | (i < bytes.length - 1 ? 0x80 : 0));
    }
    return bytes;
  }

  private static byte[] fixed(long bits) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(bits).array();
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
