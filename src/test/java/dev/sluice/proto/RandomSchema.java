package dev.sluice.proto;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Random;

/** Writes a random {@code .proto} file. */
final class RandomSchema {
  private static final ImmutableList<String> KEYS =
      words(
          "int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string");
  private static final ImmutableList<String> OTHER_SCALARS = words("float double bytes string E");
  private static final ImmutableList<String> WELL_KNOWN =
      words(
          "Timestamp Duration FieldMask Struct Value ListValue Any Empty NullValue DoubleValue"
              + " FloatValue Int64Value UInt64Value Int32Value UInt32Value BoolValue StringValue"
              + " BytesValue");
  private static final ImmutableList<String> GOOGLE_TYPES = words("Date TimeOfDay Decimal LatLng");
  private static final ImmutableList<String> MESSAGES = words("M A B");
  private static final int[] NUMBER_BASES = {0, 0, 0, 2000, 4090, 300_000, 536_870_000};

  private final Random random;
  private final String syntax;
  private final boolean proto2;
  private final boolean editions;
  private int serial;

  private RandomSchema(Random random) {
    this.random = random;
    this.syntax = pick(List.of("proto2", "proto3", "2023"));
    this.proto2 = syntax.equals("proto2");
    this.editions = syntax.equals("2023");
  }

  static ProtoSchema next(Random random) {
    RandomSchema schema = new RandomSchema(random);
    return Protos.cached(schema.syntax, schema.file());
  }

  private static ImmutableList<String> words(String text) {
    return ImmutableList.copyOf(Splitter.on(' ').split(text));
  }

  private String file() {
    StringBuilder file = new StringBuilder();
    if (editions) {
      for (String feature :
          words(
              "message_encoding=DELIMITED utf8_validation=NONE enum_type=CLOSED"
                  + " repeated_field_encoding=EXPANDED")) {
        file.append(oneIn(3) ? "option features." + feature + ";\n" : "");
      }
    }
    file.append("enum E { option allow_alias = true; Z = 0; X = 1; Y = 1; N = -7; F = 70000; }\n");
    file.append(
        "message Leaf { %s sint64 big_id = 1; repeated string tags = 2; %s google.protobuf.Any inner = 3; }\n"
            .formatted(optional(), optional()));
    for (String name : MESSAGES) {
      file.append("message ").append(name).append(" {\n");
      for (int i = random.nextInt(name.equals("M") ? 12 : 5); i >= 0; i--) {
        file.append(member()).append('\n');
      }
      file.append(
          proto2 || editions
              ? "extensions 1000 to 1100; }\nextend %s { %s %s ext_%d = 1001; }\n"
                  .formatted(name, oneIn(2) ? "repeated" : optional(), type(), ++serial)
              : "}\n");
    }
    return file.toString();
  }

  private String member() {
    return switch (random.nextInt(10)) {
      case 0 -> "map<%s, %s> %s;".formatted(pick(KEYS), type(), nameAndNumber());
      case 1 ->
          "oneof choice_%d { %s %s; %s %s; %s %s; }"
              .formatted(
                  ++serial,
                  type(),
                  nameAndNumber(),
                  type(),
                  nameAndNumber(),
                  pick(MESSAGES),
                  nameAndNumber());
      case 2 -> "repeated %s %s;".formatted(type(), nameAndNumber());
      case 3 ->
          "repeated %s %s%s;"
              .formatted(
                  pick(KEYS.subList(0, 11)),
                  nameAndNumber(),
                  editions ? "" : " [packed = " + proto2 + "]");
      case 4 -> syntaxSpecific();
      case 5 ->
          "%s %s %s [json_name = \"Név %d\"];"
              .formatted(optional(), type(), nameAndNumber(), serial);
      default -> "%s %s %s;".formatted(optional(), type(), nameAndNumber());
    };
  }

  private String syntaxSpecific() {
    if (editions) {
      return "%s %s [features.field_presence = %s];"
          .formatted(pick(KEYS), nameAndNumber(), oneIn(3) ? "LEGACY_REQUIRED" : "IMPLICIT");
    }
    if (!proto2) {
      return "optional %s %s;".formatted(type(), nameAndNumber());
    }
    return oneIn(3)
        ? "required %s %s;".formatted(pick(KEYS), nameAndNumber())
        : "%s group G%d = %d { %s }"
            .formatted(oneIn(2) ? "optional" : "repeated", ++serial, serial, member());
  }

  private String type() {
    return switch (random.nextInt(12)) {
      case 0 -> pick(MESSAGES);
      case 1 -> pick(MESSAGES.subList(1, 3));
      case 2, 3, 4 -> "google.protobuf." + pick(WELL_KNOWN);
      case 5 -> "google.type." + pick(GOOGLE_TYPES);
      case 6, 7, 8 -> pick(OTHER_SCALARS);
      default -> pick(KEYS);
    };
  }

  private String nameAndNumber() {
    serial++;
    return "field_n%d = %d"
        .formatted(serial, serial + NUMBER_BASES[random.nextInt(NUMBER_BASES.length)]);
  }

  private String optional() {
    return proto2 ? "optional" : "";
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
