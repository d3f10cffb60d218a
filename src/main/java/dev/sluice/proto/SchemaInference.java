package dev.sluice.proto;

import com.google.common.collect.Maps;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.table.Column;
import dev.sluice.table.Column.Mode;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Excerpts;
import dev.sluice.table.RefusedException;
import dev.sluice.table.RowLayout;
import dev.sluice.table.TableSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out the table that holds every value of a message type. */
public final class SchemaInference {
  private final MessageTypes types;
  private final Deque<MessageType> enclosing = new ArrayDeque<>();
  private int columnCount;

  private SchemaInference(MessageTypes types) {
    this.types = types;
  }

  public static TableSchema infer(ProtoSchema schema, PlanSettings settings) {
    MessageTypes types = new MessageTypes(schema, settings);
    if (types.root().fields.length == 0) {
      throw new RefusedException(
          schema.message().getFullName()
              + " has no fields, so there is no column to infer; check --fullMessageName");
    }
    return new TableSchema(new SchemaInference(types).columns(types.root(), FieldPath.root(types)));
  }

  /**
   * The table with a column added, at any depth, for each field that has none.
   *
   * @param udfWrittenFor where a UDF makes the rows: the schema at launch. If the table has columns
   *     that no field feeds, the UDF chose them and left those fields out, so only newer ones are
   *     added
   */
  public static TableSchema extend(
      ProtoSchema schema,
      PlanSettings settings,
      RowLayout table,
      @Nullable ProtoSchema udfWrittenFor) {
    MessageTypes types = new MessageTypes(schema, settings);
    Binding.Fields bound = Binder.bind(types, table.newPayloadSlots(), udfWrittenFor != null);
    Predicate<FieldDescriptor> wanted =
        udfWrittenFor == null || bound.unfed().isEmpty()
            ? field -> true
            : field -> !udfWrittenFor.pool().hasField(field);
    return new TableSchema(
        new SchemaInference(types)
            .extend(table.schema().columns(), bound, types.root(), FieldPath.root(types), wanted));
  }

  private List<Column> extend(
      List<Column> existing,
      Binding.Fields fields,
      MessageType type,
      FieldPath path,
      Predicate<FieldDescriptor> wanted) {
    enclosing.push(type);
    Map<String, Binding> bindings =
        Maps.uniqueIndex(fields.bound(), binding -> binding.slot().name());
    List<Column> columns = new ArrayList<>();
    for (Column column : existing) {
      Binding binding = bindings.get(column.name());
      columns.add(
          binding == null || binding.record() == null
              ? column
              : column.withFields(
                  extend(
                      column.fields(),
                      binding.record(),
                      binding.field().messageType(),
                      path.child(binding.field()),
                      wanted)));
    }
    fields.homeless().stream()
        .filter(field -> wanted.test(field.descriptor))
        .forEach(field -> columns.add(describedColumn(field, path)));
    enclosing.pop();
    return columns;
  }

  private Column describedColumn(MessageField field, FieldPath parent) {
    String comment =
        Excerpts.of(types.pool.comment(field.descriptor), TableSchema.MAX_DESCRIPTION_LENGTH);
    return column(field, parent.child(field)).withDescription(comment);
  }

  private List<Column> columns(MessageType type, FieldPath path) {
    // Checked as it grows: types that share types can multiply into billions of columns.
    columnCount += type.fields.length;
    if (columnCount > TableSchema.MAX_COLUMNS) {
      throw new RefusedException(
          "%s needs more than BigQuery's %,d columns; give --bigQueryTableSchemaPath a schema that makes its large messages JSON columns"
              .formatted(types.root().descriptor.getFullName(), TableSchema.MAX_COLUMNS));
    }
    enclosing.push(type);
    Map<String, MessageField> taken = new HashMap<>();
    List<Column> columns = new ArrayList<>();
    for (MessageField field : type.fields) {
      MessageField twin = taken.put(Column.fold(field.name), field);
      if (twin != null) {
        throw Binder.sharedColumn(twin, field, path.child(twin).toString());
      }
      columns.add(describedColumn(field, path));
    }
    enclosing.pop();
    return columns;
  }

  private Column column(MessageField field, FieldPath path) {
    ColumnType type =
        path.epochUnit() != null ? ColumnType.TIMESTAMP : columnType(field.unwrapped());
    Column column =
        type == ColumnType.RECORD
            ? Column.record(field.name, columns(field.messageType(), path))
            : Column.of(field.name, type);
    boolean wholeMapAsJson = field.map && type == ColumnType.JSON;
    return field.repeated && !wholeMapAsJson ? column.withMode(Mode.REPEATED) : column;
  }

  private ColumnType columnType(MessageField field) {
    return switch (field.kind) {
      case SIGNED -> ColumnType.INTEGER;
      case UNSIGNED -> ColumnType.NUMERIC;
      case FLOAT, DOUBLE -> ColumnType.FLOAT;
      case BOOL -> ColumnType.BOOLEAN;
      case ENUM, STRING -> ColumnType.STRING;
      case BYTES -> ColumnType.BYTES;
      case MESSAGE -> columnType(field.messageType());
    };
  }

  private ColumnType columnType(MessageType type) {
    return switch (type.wellKnown) {
      case TIMESTAMP -> ColumnType.TIMESTAMP;
      case FIELD_MASK -> ColumnType.STRING;
      case STRUCT, VALUE, LIST_VALUE, ANY -> ColumnType.JSON;
      case NONE, DURATION, WRAPPER, DATE, TIME_OF_DAY, DECIMAL, LAT_LNG ->
          type.fields.length == 0
                  || enclosing.contains(type)
                  || enclosing.size() > TableSchema.MAX_RECORD_LEVELS
              ? ColumnType.JSON
              : ColumnType.RECORD;
    };
  }
}
