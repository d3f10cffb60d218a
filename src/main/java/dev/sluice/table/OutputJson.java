package dev.sluice.table;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of {@link ValueRowWriter}'s values as the JSON that commands print. */
public final class OutputJson {
  private OutputJson() {}

  public static void writeRow(List<Column> columns, @Nullable Object[] row, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < columns.size(); i++) {
      json.writeFieldName(columns.get(i).name());
      writeValue(columns.get(i), row[i], json);
    }
    json.writeEndObject();
  }

  public static void writeValue(Column column, @Nullable Object value, JsonGenerator json)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        writeValue(column, element, json);
      }
      json.writeEndArray();
    } else if (value instanceof Object[] record) {
      writeRow(column.fields(), record, json);
    } else if (value instanceof Boolean
        || (value instanceof Double number && Double.isFinite(number))
        || column.type() == ColumnType.JSON) {
      json.writeRawValue(toText(value));
    } else {
      json.writeString(toText(value));
    }
  }

  /** The text of a value that is neither a record nor an array. */
  public static String toText(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof BigDecimal decimal) {
      return Decimals.toText(decimal);
    } else if (value instanceof Double number) {
      return Floats.toText(number);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value.toString();
  }
}
