package dev.sluice.fake;

import static dev.sluice.fake.Canonical.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileOptions;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.grpc.Status.Code;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A writer's descriptor bound to a table's columns. Reads its rows into the canonical form. */
final class ProtoRowReader {
  /** The change type and sequence number are empty where the row has none. */
  record Row(ObjectNode values, String changeType, String sequenceNumber) {}

  /** The field is null for a column that the descriptor lacks. */
  private record Binding(Column column, FieldDescriptor field, List<Binding> children) {}

  private final String stream;
  private final Descriptor descriptor;
  private final FieldDescriptor changeType;
  private final FieldDescriptor sequenceNumber;
  private final List<Binding> bindings;

  /** Throws {@link GrpcError} if the descriptor does not fit. */
  ProtoRowReader(String stream, DescriptorProto writerSchema, Map<String, Column> columns) {
    this.stream = stream;
    descriptor = build(writerSchema);
    Map<String, FieldDescriptor> fields = fieldsByColumnKey(descriptor);
    changeType = pseudoColumn(fields.remove("_change_type"));
    sequenceNumber = pseudoColumn(fields.remove("_change_sequence_number"));
    GrpcError.require(
        sequenceNumber == null || changeType != null, "_CHANGE_SEQUENCE_NUMBER needs _CHANGE_TYPE");
    bindings = bind(columns, fields);
  }

  boolean capturesChanges() {
    return changeType != null;
  }

  /** Throws {@link InvalidRow}. The predicate names the columns whose missing values default. */
  Row read(ByteString bytes, Predicate<Column> takesDefault) {
    Message message;
    try {
      message = DynamicMessage.parseFrom(descriptor, bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new InvalidRow("", "The row cannot be parsed: " + e.getMessage());
    }
    return new Row(
        readRecord(bindings, message, takesDefault),
        changeType == null ? "" : (String) message.getField(changeType),
        sequenceNumber == null ? "" : (String) message.getField(sequenceNumber));
  }

  private static Descriptor build(DescriptorProto writerSchema) {
    // gRPC parsed the request without the annotation's extension, so parse once more.
    ExtensionRegistry annotations = ExtensionRegistry.newInstance();
    annotations.add(AnnotationsProto.columnName);
    try {
      FileDescriptorProto file =
          FileDescriptorProto.newBuilder()
              .setName("row.proto")
              // Otherwise proto2 replaces malformed UTF-8 silently.
              .setOptions(FileOptions.newBuilder().setJavaStringCheckUtf8(true))
              .addMessageType(DescriptorProto.parseFrom(writerSchema.toByteString(), annotations))
              .build();
      return FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
    } catch (DescriptorValidationException | InvalidProtocolBufferException e) {
      throw GrpcError.invalid("Invalid proto schema: " + e.getMessage());
    }
  }

  private static Map<String, FieldDescriptor> fieldsByColumnKey(Descriptor message) {
    Map<String, FieldDescriptor> fields = new LinkedHashMap<>();
    for (FieldDescriptor field : message.getFields()) {
      String annotated = field.getOptions().getExtension(AnnotationsProto.columnName);
      String key = Column.key(annotated.isEmpty() ? field.getName() : annotated);
      GrpcError.require(fields.put(key, field) == null, "Two fields write the column " + key);
    }
    return fields;
  }

  private static FieldDescriptor pseudoColumn(FieldDescriptor field) {
    GrpcError.require(
        field == null || (field.getType() == FieldDescriptor.Type.STRING && !field.isRepeated()),
        "_CHANGE_TYPE and _CHANGE_SEQUENCE_NUMBER must be strings");
    return field;
  }

  private List<Binding> bind(Map<String, Column> columns, Map<String, FieldDescriptor> fields) {
    Map<String, FieldDescriptor> extra = new HashMap<>(fields);
    extra.keySet().removeAll(columns.keySet());
    if (!extra.isEmpty()) {
      throw new GrpcError(
          Code.INVALID_ARGUMENT,
          StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS,
          stream,
          "Input schema has more fields than BigQuery schema, extra fields: '"
              + String.join(",", extra.keySet())
              + "'");
    }
    List<Binding> bound = new ArrayList<>();
    columns.forEach((key, column) -> bound.add(bindColumn(column, fields.get(key))));
    return bound;
  }

  private Binding bindColumn(Column column, FieldDescriptor field) {
    if (field == null) {
      GrpcError.require(
          column.mode() != Column.Mode.REQUIRED || column.hasDefault(),
          "The required field " + column.path() + " is missing from the proto schema");
      return new Binding(column, null, List.of());
    }
    GrpcError.require(
        field.isRepeated() == column.repeated() && fits(column.type(), field.getType()),
        "The proto field mismatched with BigQuery field at %s: %s %s against %s %s"
            .formatted(
                column.path(),
                field.toProto().getLabel(),
                field.getType(),
                column.mode(),
                column.type()));
    return new Binding(
        column,
        field,
        column.type() == Column.Type.RECORD
            ? bind(column.fields(), fieldsByColumnKey(field.getMessageType()))
            : List.of());
  }

  private static boolean fits(Column.Type column, FieldDescriptor.Type field) {
    return switch (column) {
      case INTEGER, TIMESTAMP -> field == FieldDescriptor.Type.INT64;
      case FLOAT -> field == FieldDescriptor.Type.DOUBLE;
      case NUMERIC, BIGNUMERIC, BYTES -> field == FieldDescriptor.Type.BYTES;
      case BOOLEAN -> field == FieldDescriptor.Type.BOOL;
      case STRING, JSON, GEOGRAPHY -> field == FieldDescriptor.Type.STRING;
      case DATE -> field == FieldDescriptor.Type.INT32;
      case TIME, DATETIME ->
          field == FieldDescriptor.Type.INT64 || field == FieldDescriptor.Type.STRING;
      case RECORD -> field == FieldDescriptor.Type.MESSAGE;
    };
  }

  private static ObjectNode readRecord(
      List<Binding> bindings, Message message, Predicate<Column> takesDefault) {
    // A wrong wire type ends up here too, and would otherwise pass for NULL.
    if (!message.getUnknownFields().isEmpty()) {
      throw new InvalidRow(
          "", "Fields not in the descriptor: " + message.getUnknownFields().asMap().keySet());
    }
    ObjectNode row = Json.object();
    for (Binding binding : bindings) {
      row.set(binding.column().name(), cell(binding, message, takesDefault));
    }
    return row;
  }

  private static JsonNode cell(Binding binding, Message message, Predicate<Column> takesDefault) {
    Column column = binding.column();
    FieldDescriptor field = binding.field();
    if (field == null) {
      return column.defaultValue();
    }
    boolean missing =
        field.isRepeated()
            ? message.getRepeatedFieldCount(field) == 0
            : !message.hasField(field) && !field.hasDefaultValue();
    if (missing) {
      return takesDefault.test(column) ? column.defaultValue() : column.nullValue();
    }
    if (!field.isRepeated()) {
      return value(binding, message.getField(field), takesDefault);
    }
    ArrayNode elements = Json.array();
    for (Object element : (List<?>) message.getField(field)) {
      elements.add(value(binding, element, takesDefault));
    }
    return elements;
  }

  private static JsonNode value(Binding binding, Object value, Predicate<Column> takesDefault) {
    Column column = binding.column();
    if (value instanceof String text) {
      return JsonRowReader.value(column, TextNode.valueOf(text));
    }
    try {
      return switch (column.type()) {
        case INTEGER -> Canonical.integer((Long) value);
        case FLOAT -> Canonical.floating((Double) value);
        case BOOLEAN -> BooleanNode.valueOf((Boolean) value);
        case BYTES -> Canonical.bytes(column, ((ByteString) value).toByteArray());
        case NUMERIC, BIGNUMERIC -> Canonical.decimal(column, decimal(column, (ByteString) value));
        case DATE -> Canonical.date(LocalDate.ofEpochDay((Integer) value));
        case TIME -> {
          check((Long) value >>> 37 == 0, "bits above the hour are set");
          yield Canonical.time(unpackTime((Long) value));
        }
        case DATETIME -> Canonical.datetime(unpackDatetime((Long) value));
        case TIMESTAMP -> Canonical.timestamp(Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS));
        case RECORD -> readRecord(binding.children(), (Message) value, takesDefault);
        case STRING, JSON, GEOGRAPHY -> throw new AssertionError("Bound to strings only");
      };
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw column.invalid("Cannot convert value to " + column.type() + ": " + e.getMessage());
    }
  }

  private static BigDecimal decimal(Column column, ByteString littleEndian) {
    int maxBytes = column.type() == Column.Type.NUMERIC ? 16 : 32;
    check(!littleEndian.isEmpty() && littleEndian.size() <= maxBytes, "wrong number of bytes");
    byte[] bytes = littleEndian.toByteArray();
    Bytes.reverse(bytes);
    return new BigDecimal(new BigInteger(bytes), Canonical.scale(column));
  }

  private static LocalTime unpackTime(long packed) {
    return LocalTime.of(
        bits(packed, 32, 5), bits(packed, 26, 6), bits(packed, 20, 6), bits(packed, 0, 20) * 1000);
  }

  private static LocalDateTime unpackDatetime(long packed) {
    return LocalDate.of(bits(packed, 46, 18), bits(packed, 42, 4), bits(packed, 37, 5))
        .atTime(unpackTime(packed));
  }

  private static int bits(long packed, int lowest, int count) {
    return (int) (packed >>> lowest) & ((1 << count) - 1);
  }
}
