package dev.sluice.table;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.util.List;
import java.util.regex.Pattern;

/** The protobuf message in which the Storage Write API gets a row. Column i is field i + 1. */
public final class StorageDescriptor {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** The field option {@code google.cloud.bigquery.storage.v1.column_name}. */
  private static final int COLUMN_NAME_OPTION = 454_943_157;

  private static final int CHANGE_TYPE_FIELD = TableSchema.MAX_COLUMNS + 1;
  private static final int CHANGE_SEQUENCE_FIELD = TableSchema.MAX_COLUMNS + 2;

  private StorageDescriptor() {}

  /** A self-contained proto2 descriptor of the schema's rows. */
  public static DescriptorProto of(TableSchema schema) {
    DescriptorProto.Builder root = DescriptorProto.newBuilder().setName("Row");
    addFields(root, schema.columns(), root);
    return root.build();
  }

  /**
   * The same, followed by the two fields of change data capture that {@link #withChange} writes.
   */
  public static DescriptorProto ofChanges(TableSchema schema, boolean sequenced) {
    DescriptorProto.Builder root = of(schema).toBuilder();
    for (String name :
        sequenced ? List.of("_CHANGE_TYPE", "_CHANGE_SEQUENCE_NUMBER") : List.of("_CHANGE_TYPE")) {
      root.addFieldBuilder()
          .setName(name)
          .setNumber(name.equals("_CHANGE_TYPE") ? CHANGE_TYPE_FIELD : CHANGE_SEQUENCE_FIELD)
          .setType(FieldDescriptorProto.Type.TYPE_STRING)
          .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    }
    return root.build();
  }

  /** Makes a row an upsert or a deletion. {@code sequence} is empty where changes have none. */
  public static ByteString withChange(byte[] row, boolean delete, String sequence) {
    UnknownFieldSet.Builder change =
        UnknownFieldSet.newBuilder()
            .addField(CHANGE_TYPE_FIELD, text(delete ? "DELETE" : "UPSERT"));
    if (!sequence.isEmpty()) {
      change.addField(CHANGE_SEQUENCE_FIELD, text(sequence));
    }
    return UnsafeByteOperations.unsafeWrap(row).concat(change.build().toByteString());
  }

  private static UnknownFieldSet.Field text(String value) {
    return UnknownFieldSet.Field.newBuilder()
        .addLengthDelimited(ByteString.copyFromUtf8(value))
        .build();
  }

  private static void addFields(
      DescriptorProto.Builder message, List<Column> columns, DescriptorProto.Builder root) {
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.type() == ColumnType.RANGE) {
        continue;
      }
      FieldDescriptorProto.Builder field =
          message
              .addFieldBuilder()
              .setNumber(i + 1)
              .setType(fieldType(column.type()))
              .setLabel(
                  column.repeated()
                      ? FieldDescriptorProto.Label.LABEL_REPEATED
                      : FieldDescriptorProto.Label.LABEL_OPTIONAL);
      if (PLAIN_NAME.matcher(column.name()).matches()) {
        field.setName(column.name());
      } else {
        field.setName(placeholder(i + 1, columns)).setOptions(columnName(column.name()));
      }
      if (column.type() == ColumnType.RECORD) {
        // No column may have this prefix, so no field's name can clash with it.
        String name = "__ROOT__Record" + root.getNestedTypeCount();
        field.setTypeName(name);
        addFields(root.addNestedTypeBuilder().setName(name), column.fields(), root);
      }
    }
  }

  /** A field name for a column whose own name protobuf does not allow. */
  private static String placeholder(int number, List<Column> siblings) {
    StringBuilder name = new StringBuilder("flexible_column_").append(number);
    while (siblings.stream().map(Column::name).anyMatch(name.toString()::equalsIgnoreCase)) {
      name.append('_');
    }
    return name.toString();
  }

  private static FieldOptions columnName(String name) {

    return FieldOptions.newBuilder()
        .setUnknownFields(
            UnknownFieldSet.newBuilder().addField(COLUMN_NAME_OPTION, text(name)).build())
        .build();
  }

  private static FieldDescriptorProto.Type fieldType(ColumnType type) {
    return switch (type) {
      case INTEGER, TIMESTAMP, TIME, DATETIME -> FieldDescriptorProto.Type.TYPE_INT64;
      case DATE -> FieldDescriptorProto.Type.TYPE_INT32;
      case FLOAT -> FieldDescriptorProto.Type.TYPE_DOUBLE;
      case BOOLEAN -> FieldDescriptorProto.Type.TYPE_BOOL;
      case BYTES, NUMERIC, BIGNUMERIC -> FieldDescriptorProto.Type.TYPE_BYTES;
      case STRING, JSON, GEOGRAPHY, INTERVAL -> FieldDescriptorProto.Type.TYPE_STRING;
      case RECORD, RANGE -> FieldDescriptorProto.Type.TYPE_MESSAGE;
    };
  }

  static int wireType(ColumnType type) {
    return WireFormat.FieldType.valueOf(FieldDescriptor.Type.valueOf(fieldType(type)).name())
        .getWireType();
  }
}
