package dev.sluice.io.local;

import static java.util.stream.Collectors.joining;

import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** BigQuery's types and values as DuckDB's. */
final class DuckTypes {
  private DuckTypes() {}

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  static String definitions(List<Column> columns) {
    return columns.stream()
        .map(column -> quote(column.name()) + " " + type(column))
        .collect(joining(", "));
  }

  static String type(Column column) {
    String element =
        switch (column.type()) {
          // BIGNUMERIC has 76 digits, and DuckDB's DECIMAL 38.
          case STRING, BIGNUMERIC, GEOGRAPHY, INTERVAL, RANGE -> "VARCHAR";
          case BYTES -> "BLOB";
          case INTEGER -> "BIGINT";
          case FLOAT -> "DOUBLE";
          case NUMERIC -> "DECIMAL(38, 9)";
          case TIMESTAMP -> "TIMESTAMPTZ";
          case DATETIME -> "TIMESTAMP";
          case BOOLEAN, DATE, TIME, JSON -> column.type().name();
          case RECORD -> "STRUCT(" + definitions(column.fields()) + ")";
        };
    return column.repeated() ? element + "[]" : element;
  }

  static void appendRow(List<Column> columns, @Nullable Object[] row, DuckDBAppender appender)
      throws SQLException {
    appender.beginRow();
    appendFields(columns, row, appender);
    appender.endRow();
  }

  private static void appendFields(
      List<Column> columns, @Nullable Object[] values, DuckDBAppender appender)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      Column column = columns.get(i);
      Object value = values[i];
      if (value == null) {
        appender.appendNull();
      } else if (column.repeated()) {
        appender.append((Collection<?>) toDuck(column, value));
      } else {
        append(column, value, appender);
      }
    }
  }

  private static void append(Column column, Object value, DuckDBAppender appender)
      throws SQLException {
    switch (column.type()) {
      case STRING, BIGNUMERIC, GEOGRAPHY, INTERVAL, RANGE, JSON ->
          appender.append((String) toDuck(column, value));
      case BYTES -> appender.append((byte[]) value);
      case INTEGER -> appender.append((Long) value);
      case FLOAT -> appender.append((Double) value);
      case NUMERIC -> appender.append((BigDecimal) toDuck(column, value));
      case BOOLEAN -> appender.append((Boolean) value);
      case TIMESTAMP -> appender.append((OffsetDateTime) toDuck(column, value));
      case DATETIME -> appender.append((LocalDateTime) value);
      case DATE -> appender.append((LocalDate) value);
      case TIME -> appender.append((LocalTime) value);
      case RECORD -> {
        appender.beginStruct();
        appendFields(column.fields(), (Object[]) value, appender);
        appender.endStruct();
      }
    }
  }

  /** Inside a list, the appender takes a struct as the list of its fields. */
  private static @Nullable Object toDuck(Column column, @Nullable Object value) {
    if (value instanceof List<?> elements) {
      List<@Nullable Object> converted = new ArrayList<>(elements.size());
      elements.forEach(element -> converted.add(toDuck(column, element)));
      return converted;
    } else if (value instanceof Object[] fields) {
      List<@Nullable Object> converted = new ArrayList<>(fields.length);
      for (int i = 0; i < fields.length; i++) {
        converted.add(toDuck(column.fields().get(i), fields[i]));
      }
      return converted;
    } else if (value instanceof BigDecimal decimal) {
      return column.type() == ColumnType.NUMERIC
          ? decimal.setScale(9, RoundingMode.UNNECESSARY)
          : Decimals.toText(decimal);
    }
    return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
  }

  /**
   * An expression that gives a row as the JSON that {@link JsonRecordReader} reads. JDBC would pass
   * nested dates through java.sql's types, which shift those before 1582.
   */
  static String rowAsJson(List<Column> columns) {
    return "CAST(to_json(" + struct(columns, "", 0) + ") AS VARCHAR)";
  }

  private static String struct(List<Column> columns, String prefix, int depth) {
    return columns.stream()
        .map(
            column ->
                quote(column.name())
                    + " := "
                    + asJson(column, prefix + quote(column.name()), depth))
        .collect(joining(", ", "struct_pack(", ")"));
  }

  private static String asJson(Column column, String value, int depth) {
    if (column.repeated()) {
      String element = "__element" + depth;
      return "list_transform(%s, lambda %s: %s)"
          .formatted(
              value, element, asJson(column.withMode(Column.Mode.NULLABLE), element, depth + 1));
    }
    return switch (column.type()) {
      case RECORD ->
          "CASE WHEN %s IS NOT NULL THEN %s END"
              .formatted(value, struct(column.fields(), value + ".", depth));
      case BYTES -> "to_base64(" + value + ")";
      case TIMESTAMP -> "CAST(make_timestamp(epoch_us(" + value + ")) AS VARCHAR)";
      case STRING, INTEGER, BOOLEAN -> value;
      case FLOAT, NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, GEOGRAPHY, JSON, INTERVAL, RANGE ->
          "CAST(" + value + " AS VARCHAR)";
    };
  }
}
