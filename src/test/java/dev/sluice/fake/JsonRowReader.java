package dev.sluice.fake;

import static dev.sluice.fake.Canonical.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a row of insertAll into the canonical form, or throws {@link InvalidRow}. */
final class JsonRowReader {
  static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");

  private static final long MAX_EXACT_INTEGER = (1L << 53) - 1;
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?");
  private static final Pattern DATETIME = Pattern.compile(DATE + " " + TIME);
  private static final Pattern UTC_TIMESTAMP = Pattern.compile(DATETIME + "( UTC)?");
  private static final Pattern RFC_3339 =
      Pattern.compile(DATE + "[T ]" + TIME + "(Z|[-+]\\d\\d:\\d\\d)");

  private JsonRowReader() {}

  static ObjectNode read(Map<String, Column> columns, JsonNode json, boolean ignoreUnknown) {
    return readRecord(columns, "", json, ignoreUnknown);
  }

  private static ObjectNode readRecord(
      Map<String, Column> columns, String prefix, JsonNode json, boolean ignoreUnknown) {
    if (!json.isObject()) {
      throw new InvalidRow(prefix, "This field is a record, and needs a JSON object.");
    }
    Map<String, JsonNode> given = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      String key = Column.key(entry.getKey());
      boolean known = columns.containsKey(key);
      if (known ? given.put(key, entry.getValue()) != null : !ignoreUnknown) {
        String path = prefix.isEmpty() ? entry.getKey() : prefix + "." + entry.getKey();
        throw new InvalidRow(path, (known ? "duplicate field: " : "no such field: ") + path + ".");
      }
    }
    ObjectNode row = Json.object();
    columns.forEach(
        (key, column) -> row.set(column.name(), cell(column, given.get(key), ignoreUnknown)));
    return row;
  }

  private static JsonNode cell(Column column, JsonNode json, boolean ignoreUnknown) {
    if (json == null) {
      return column.defaultValue();
    }
    if (!column.repeated()) {
      return json.isNull() ? column.nullValue() : element(column, json, ignoreUnknown);
    }
    if (!json.isArray()) {
      throw column.invalid(
          json.isNull()
              ? "Field value cannot be empty."
              : "Repeated value added outside of an array.");
    }
    ArrayNode elements = Json.array();
    for (JsonNode element : json) {
      if (element.isNull()) {
        throw column.invalid("An array cannot have a null element.");
      }
      elements.add(element(column, element, ignoreUnknown));
    }
    return elements;
  }

  private static JsonNode element(Column column, JsonNode json, boolean ignoreUnknown) {
    return column.type() == Column.Type.RECORD
        ? readRecord(column.fields(), column.path(), json, ignoreUnknown)
        : value(column, json);
  }

  /** Reads one value of any type but RECORD. */
  static JsonNode value(Column column, JsonNode json) {
    try {
      return switch (column.type()) {
        case STRING -> Canonical.string(column, text(json));
        case BYTES -> Canonical.bytes(column, Base64.getDecoder().decode(text(json)));
        case INTEGER -> Canonical.integer(integer(json));
        case FLOAT -> Canonical.floating(floating(json));
        case NUMERIC, BIGNUMERIC -> Canonical.decimal(column, new BigDecimal(text(json, DECIMAL)));
        case BOOLEAN -> {
          check(json.isBoolean(), "expected true or false");
          yield json;
        }
        case DATE -> Canonical.date(LocalDate.parse(text(json, DATE)));
        case TIME -> Canonical.time(LocalTime.parse(text(json, TIME)));
        case DATETIME ->
            Canonical.datetime(LocalDateTime.parse(text(json, DATETIME).replace(' ', 'T')));
        case TIMESTAMP -> Canonical.timestamp(timestamp(json));
        case JSON -> Canonical.json(text(json));
        case GEOGRAPHY -> Canonical.geography(text(json));
        case RECORD -> throw new IllegalArgumentException("expected an object");
      };
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw column.invalid("Cannot convert value to " + column.type() + ": " + e.getMessage());
    }
  }

  private static String text(JsonNode json) {
    check(json.isTextual(), "expected a string");
    return json.textValue();
  }

  private static String text(JsonNode json, Pattern spelling) {
    if (!spelling.matcher(text(json)).matches()) {
      throw new IllegalArgumentException("expected a string like " + spelling);
    }
    return json.textValue();
  }

  private static long integer(JsonNode json) {
    if (!json.isIntegralNumber()) {
      return Long.parseLong(text(json, INTEGER));
    }
    check(Math.abs(json.doubleValue()) <= (double) MAX_EXACT_INTEGER, "past 2^53-1, use a string");
    return json.longValue();
  }

  private static double floating(JsonNode json) {
    if (!json.isNumber()) {
      return Double.parseDouble(text(json, NOT_FINITE));
    }
    check(Double.isFinite(json.doubleValue()), "out of range");
    return json.doubleValue();
  }

  private static Instant timestamp(JsonNode json) {
    if (json.isNumber()) {
      BigDecimal micros = json.decimalValue().movePointRight(6).setScale(0, RoundingMode.HALF_UP);
      return Instant.EPOCH.plus(micros.longValueExact(), ChronoUnit.MICROS);
    }
    String zoned =
        UTC_TIMESTAMP.matcher(text(json)).matches()
            ? json.textValue().replace(" UTC", "") + "Z"
            : text(json, RFC_3339);
    return OffsetDateTime.parse(zoned.replace(' ', 'T')).toInstant();
  }
}
