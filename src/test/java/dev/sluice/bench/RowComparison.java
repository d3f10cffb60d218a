package dev.sluice.bench;

import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.math.BigDecimal;
import java.util.List;

/** Compares a row of each side, value by value, allowing only for the baseline's known faults. */
final class RowComparison {
  private RowComparison() {}

  /**
   * Both tables have a column for each field of {@code type}, in order. Sluice's further columns
   * hold extensions, which the baseline drops.
   *
   * @param prefix what precedes a field's name in the message of a {@link RowsDifferException}
   */
  static void compare(Descriptor type, Message baseline, Message sluice, String prefix) {
    for (FieldDescriptor field : type.getFields()) {
      String path = prefix + field.getName();
      List<?> expected = values(baseline, field);
      List<?> actual = values(sluice, field);
      if (expected.isEmpty() && !field.hasPresence() && !field.isRepeated()) {
        // The baseline leaves NULL where the field holds its default.
        expected = List.of(defaultOf(field));
      }
      if (expected.size() != actual.size()) {
        actual = actual.stream().filter(value -> !isDroppedEnumValue(field, value)).toList();
      }
      if (expected.size() != actual.size()) {
        throw differ(path, expected, actual);
      }
      for (int i = 0; i < expected.size(); i++) {
        compareValues(
            field,
            expected.get(i),
            actual.get(i),
            field.isRepeated() ? path + "[" + i + "]" : path);
      }
    }
  }

  private static List<?> values(Message row, FieldDescriptor field) {
    FieldDescriptor column = row.getDescriptorForType().getFields().get(field.getIndex());
    if (column.isRepeated()) {
      return (List<?>) row.getField(column);
    }
    return row.hasField(column) ? List.of(row.getField(column)) : List.of();
  }

  private static Object defaultOf(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case INT, LONG -> 0L;
      case FLOAT, DOUBLE -> 0.0;
      case ENUM -> ((EnumValueDescriptor) field.getDefaultValue()).getName();
      case BOOLEAN, STRING, BYTE_STRING, MESSAGE -> field.getDefaultValue();
    };
  }

  /** The baseline loses a number that a proto2 enum does not name. */
  private static boolean isDroppedEnumValue(FieldDescriptor field, Object value) {
    return field.legacyEnumFieldTreatedAsClosed() && value.toString().matches("-?\\d+");
  }

  private static void compareValues(
      FieldDescriptor field, Object baseline, Object sluice, String path) {
    if (baseline instanceof Message expected && sluice instanceof Message actual) {
      compare(field.getMessageType(), expected, actual, path + ".");
    } else if (!baseline.equals(sluice) && !isRespelled(field, baseline, sluice)) {
      throw differ(path, baseline, sluice);
    }
  }

  private static boolean isRespelled(FieldDescriptor field, Object baseline, Object sluice) {
    return switch (field.getType()) {
      // INTEGER in the baseline, NUMERIC in Sluice.
      case UINT64, FIXED64 ->
          BigDecimalByteStringEncoder.decodeNumericByteString((ByteString) sluice)
                  .compareTo(BigDecimal.valueOf((Long) baseline))
              == 0;
      // Java 17 prints some floats with more digits than they need.
      case FLOAT -> ((Double) baseline).floatValue() == ((Double) sluice).floatValue();
      // A message with nothing in it is an empty RECORD in the baseline, and may be JSON in Sluice.
      case MESSAGE, GROUP ->
          baseline instanceof Message fields
              && fields.getSerializedSize() == 0
              && sluice.equals("{}");
      default -> false;
    };
  }

  private static RowsDifferException differ(String path, Object baseline, Object sluice) {
    return new RowsDifferException(
        path + ": the baseline has " + baseline + ", and Sluice " + sluice);
  }
}
