package dev.sluice.proto;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Descriptors.Descriptor;

/** The message types that have a meaning beyond their fields. */
enum WellKnown {
  NONE,
  TIMESTAMP,
  DURATION,
  FIELD_MASK,
  WRAPPER,
  STRUCT,
  VALUE,
  LIST_VALUE,
  ANY,
  DATE,
  TIME_OF_DAY,
  DECIMAL,
  LAT_LNG;

  private static final ImmutableMap<String, WellKnown> BY_SIGNATURE =
      ImmutableMap.<String, WellKnown>builder()
          .put("google.protobuf.Timestamp INT64 INT32", TIMESTAMP)
          .put("google.protobuf.Duration INT64 INT32", DURATION)
          .put("google.protobuf.FieldMask STRING[]", FIELD_MASK)
          .put("google.protobuf.DoubleValue DOUBLE", WRAPPER)
          .put("google.protobuf.FloatValue FLOAT", WRAPPER)
          .put("google.protobuf.Int64Value INT64", WRAPPER)
          .put("google.protobuf.UInt64Value UINT64", WRAPPER)
          .put("google.protobuf.Int32Value INT32", WRAPPER)
          .put("google.protobuf.UInt32Value UINT32", WRAPPER)
          .put("google.protobuf.BoolValue BOOL", WRAPPER)
          .put("google.protobuf.StringValue STRING", WRAPPER)
          .put("google.protobuf.BytesValue BYTES", WRAPPER)
          .put("google.protobuf.Struct MESSAGE[]", STRUCT)
          .put("google.protobuf.Value ENUM DOUBLE STRING BOOL MESSAGE MESSAGE", VALUE)
          .put("google.protobuf.ListValue MESSAGE[]", LIST_VALUE)
          .put("google.protobuf.Any STRING BYTES", ANY)
          .put("google.type.Date INT32 INT32 INT32", DATE)
          .put("google.type.TimeOfDay INT32 INT32 INT32 INT32", TIME_OF_DAY)
          .put("google.type.Decimal STRING", DECIMAL)
          .put("google.type.LatLng DOUBLE DOUBLE", LAT_LNG)
          .buildOrThrow();

  /** A type that borrows one of the names, but has other fields, is an ordinary message. */
  static WellKnown of(Descriptor type) {
    String fields =
        type.getFields().stream()
            .map(field -> " " + field.getType() + (field.isRepeated() ? "[]" : ""))
            .collect(joining());
    return BY_SIGNATURE.getOrDefault(type.getFullName() + fields, NONE);
  }

  /** Whether its proto3 JSON is something other than an object of its fields. */
  boolean hasOwnJson() {
    return switch (this) {
      case NONE, DATE, TIME_OF_DAY, DECIMAL, LAT_LNG -> false;
      case TIMESTAMP, DURATION, FIELD_MASK, WRAPPER, STRUCT, VALUE, LIST_VALUE, ANY -> true;
    };
  }

  /** Whether its proto3 JSON is a string, which a STRING column holds without the quotes. */
  boolean isJsonString() {
    return this == TIMESTAMP || this == DURATION || this == FIELD_MASK;
  }

  /** Whether it stands for JSON of no fixed shape. */
  boolean isFreeJson() {
    return this == STRUCT || this == VALUE || this == LIST_VALUE;
  }
}
