package dev.sluice.bench;

import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema.Mode;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.table.RefusedException;
import java.util.List;

/** The table that Google's template infers for a message type. */
final class TemplateSchema {
  private static final int MAX_RECORD_LEVELS = 15;

  private TemplateSchema() {}

  static TableSchema infer(Descriptor type) {
    return TableSchema.newBuilder().addAllFields(columns(type, 0)).build();
  }

  private static List<TableFieldSchema> columns(Descriptor type, int recordLevels) {
    if (recordLevels > MAX_RECORD_LEVELS) {
      throw new RefusedException(
          "there is no baseline to time: Google's template cannot launch, as %s is recursive or nested past %d levels"
              .formatted(type.getFullName(), MAX_RECORD_LEVELS));
    }
    return type.getFields().stream().map(field -> column(field, recordLevels)).toList();
  }

  private static TableFieldSchema column(FieldDescriptor field, int recordLevels) {
    Mode singular = field.isRequired() ? Mode.REQUIRED : Mode.NULLABLE;
    TableFieldSchema.Builder column =
        TableFieldSchema.newBuilder()
            .setName(field.getJsonName())
            .setType(columnType(field))
            .setMode(field.isRepeated() ? Mode.REPEATED : singular);
    if (column.getType() == TableFieldSchema.Type.STRUCT) {
      column.addAllFields(columns(field.getMessageType(), recordLevels + 1));
    }
    return column.build();
  }

  private static TableFieldSchema.Type columnType(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case INT, LONG -> TableFieldSchema.Type.INT64;
      case FLOAT, DOUBLE -> TableFieldSchema.Type.DOUBLE;
      case BOOLEAN -> TableFieldSchema.Type.BOOL;
      case STRING, ENUM -> TableFieldSchema.Type.STRING;
      case BYTE_STRING -> TableFieldSchema.Type.BYTES;
      case MESSAGE ->
          field.getMessageType().getFullName().equals("google.protobuf.Timestamp")
              ? TableFieldSchema.Type.TIMESTAMP
              : TableFieldSchema.Type.STRUCT;
    };
  }
}
