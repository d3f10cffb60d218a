package dev.sluice.proto;

import com.google.common.base.Splitter;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.table.Column;
import dev.sluice.table.Column.Mode;
import dev.sluice.table.ColumnType;
import dev.sluice.table.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Makes tables whose columns are any of the types that a field can be written to. */
final class RandomTables {
  private final Random random;

  private RandomTables(Random random) {
    this.random = random;
  }

  static TableSchema next(Descriptor type, Random random) {
    return new TableSchema(new RandomTables(random).columns(type, 0));
  }

  private List<Column> columns(Descriptor type, int depth) {
    List<Column> columns = new ArrayList<>();
    for (FieldDescriptor field : Protos.fields(type)) {
      // A few fields get no column.
      if (columns.isEmpty() || random.nextInt(40) > 0) {
        columns.add(column(field, depth));
      }
    }
    Collections.shuffle(columns, random);
    return columns;
  }

  private Column column(FieldDescriptor field, int depth) {
    String name =
        random.nextBoolean() ? field.getJsonName() : field.getName().toUpperCase(Locale.ROOT);
    if (field.isRepeated() && random.nextInt(4) == 0) {
      return Column.of(name, ColumnType.JSON);
    }
    List<String> types = Splitter.on(' ').splitToList(types(field, depth));
    ColumnType type = ColumnType.valueOf(types.get(random.nextInt(types.size())));
    Column column =
        type == ColumnType.RECORD
            ? Column.record(name, columns(field.getMessageType(), depth + 1))
            : Column.of(name, type);
    return field.isRepeated() ? column.withMode(Mode.REPEATED) : column;
  }

  private String types(FieldDescriptor field, int depth) {
    // The types that refuse most values are rare, so that most rows land.
    boolean picky = random.nextInt(5) == 0;
    return switch (field.getJavaType()) {
      case INT -> "INTEGER NUMERIC BIGNUMERIC STRING FLOAT";
      case LONG -> picky ? "INTEGER FLOAT" : "NUMERIC BIGNUMERIC STRING";
      case FLOAT, DOUBLE -> picky ? "NUMERIC BIGNUMERIC" : "FLOAT STRING";
      case BOOLEAN -> "BOOLEAN STRING";
      case BYTE_STRING -> "BYTES STRING";
      case ENUM -> "STRING INTEGER";
      case STRING -> picky ? "JSON DATE TIMESTAMP INTEGER NUMERIC FLOAT BOOLEAN BYTES" : "STRING";
      case MESSAGE -> field.isMapField() ? "RECORD" : types(field.getMessageType(), depth);
    };
  }

  private String types(Descriptor type, int depth) {
    return switch (type.getName()) {
      // An Any's bytes are encoded afresh after a UDF, so a RECORD of them may differ.
      case "Struct", "Value", "ListValue", "Any", "Empty" -> "JSON STRING";
      case "Timestamp" -> "TIMESTAMP DATETIME RECORD STRING JSON";
      case "Duration" -> "RECORD STRING FLOAT JSON";
      case "FieldMask" -> "RECORD STRING JSON";
      case "Date" -> "DATE RECORD JSON";
      case "TimeOfDay" -> "TIME RECORD STRING";
      case "Decimal" -> "NUMERIC BIGNUMERIC RECORD";
      case "LatLng" -> "GEOGRAPHY RECORD";
      default ->
          type.getName().endsWith("Value")
              ? "RECORD JSON " + types(type.getFields().get(0), depth)
              : depth < 3 ? "RECORD RECORD RECORD JSON STRING" : "JSON STRING";
    };
  }
}
