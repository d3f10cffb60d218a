package dev.sluice.proto;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.ShortestDecimal;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;

/** Rows of an inferred table as JSON trees, worked out with protobuf's library alone. */
final class OracleRows {
  private OracleRows() {}

  /** The row that a message should become. */
  static JsonNode expected(Oracle oracle, Message message, List<Column> columns) {
    Descriptor type = message.getDescriptorForType();
    ObjectNode row = Oracle.JSON.createObjectNode();
    List<FieldDescriptor> fields = Protos.fields(type);
    for (int i = 0; i < fields.size(); i++) {
      FieldDescriptor field = fields.get(i);
      Column column = columns.get(i);
      if (field.isRepeated()) {
        ArrayNode array = row.putArray(column.name());
        for (Object element : (List<?>) message.getField(field)) {
          array.add(expectedValue(oracle, field, element, column));
        }
      } else if (!field.hasPresence() || message.hasField(field) || Oracle.isMapEntry(type)) {
        row.set(column.name(), expectedValue(oracle, field, message.getField(field), column));
      }
    }
    return row;
  }

  private static JsonNode expectedValue(
      Oracle oracle, FieldDescriptor field, Object value, Column column) {
    if (!(value instanceof Message message)) {
      return new TextNode(scalarText(field, value));
    }
    if (column.type() == ColumnType.RECORD) {
      return expected(oracle, message, column.fields());
    }
    if (column.type() == ColumnType.JSON || field.getMessageType().getName().equals("FieldMask")) {
      return oracle.toJson(message).orElseThrow();
    }
    if (column.type() == ColumnType.TIMESTAMP) {
      long micros =
          (Long) Oracle.part(message, 1) * 1_000_000 + (Integer) Oracle.part(message, 2) / 1000;
      return new TextNode(Long.toString(micros));
    }
    return new TextNode(
        scalarText(field.getMessageType().getFields().get(0), Oracle.part(message, 1)));
  }

  private static String scalarText(FieldDescriptor field, Object value) {
    return switch (field.getType()) {
      case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
      case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
      case FLOAT -> Double.toString(ShortestDecimal.of((Float) value));
      case BYTES -> HexFormat.of().formatHex(((ByteString) value).toByteArray());
      case ENUM -> {
        int number = ((EnumValueDescriptor) value).getNumber();
        EnumValueDescriptor known = field.getEnumType().findValueByNumber(number);
        yield known == null ? Integer.toString(number) : known.getName();
      }
      default -> value.toString();
    };
  }

  /** The row that the Storage Write API would read. */
  static JsonNode actual(Message row, List<Column> columns) throws IOException {
    assertThat(row.getUnknownFields().asMap()).isEmpty();
    ObjectNode json = Oracle.JSON.createObjectNode();
    for (int i = 0; i < columns.size(); i++) {
      FieldDescriptor field = row.getDescriptorForType().getFields().get(i);
      Column column = columns.get(i);
      if (field.isRepeated()) {
        ArrayNode array = json.putArray(column.name());
        for (Object element : (List<?>) row.getField(field)) {
          array.add(actualValue(field, element, column));
        }
      } else if (row.hasField(field)) {
        json.set(column.name(), actualValue(field, row.getField(field), column));
      }
    }
    return json;
  }

  private static JsonNode actualValue(FieldDescriptor field, Object value, Column column)
      throws IOException {
    return switch (column.type()) {
      case RECORD -> actual((Message) value, column.fields());
      case JSON -> Oracle.JSON.readTree((String) value);
      case NUMERIC ->
          new TextNode(
              BigDecimalByteStringEncoder.decodeNumericByteString((ByteString) value)
                  .toBigIntegerExact()
                  .toString());
      default -> new TextNode(scalarText(field, value));
    };
  }
}
