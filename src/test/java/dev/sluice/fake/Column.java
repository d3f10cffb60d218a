package dev.sluice.fake;

import static dev.sluice.fake.HttpError.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A column that BigQuery would accept.
 *
 * @param fields the children of a RECORD, in order, by {@link #key}
 * @param resource the column as the REST API shows it
 */
record Column(
    String name, String path, Type type, Mode mode, Map<String, Column> fields, JsonNode resource) {
  private static final Pattern FLEXIBLE_NAME =
      Pattern.compile("[\\p{L}\\p{N}\\p{Pc}\\p{Pd}\\p{M} &%=+:'<>#|]{1,300}");
  private static final Pattern RESERVED_PREFIX =
      Pattern.compile(
          "(?i)_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER"
              + "|_CHANGE_SEQUENCE_NUMBER|_CHANGE_TYPE|_CHANGE_TIMESTAMP");
  private static final Map<String, String> LEGACY_TYPE_NAMES =
      Map.of("INT64", "INTEGER", "FLOAT64", "FLOAT", "BOOL", "BOOLEAN", "STRUCT", "RECORD");

  enum Type {
    STRING,
    BYTES,
    INTEGER,
    FLOAT,
    NUMERIC,
    BIGNUMERIC,
    BOOLEAN,
    TIMESTAMP,
    DATE,
    TIME,
    DATETIME,
    GEOGRAPHY,
    JSON,
    RECORD
  }

  enum Mode {
    NULLABLE,
    REQUIRED,
    REPEATED
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Checks a schema's fields, and rewrites their types to the names the service answers with. */
  static Map<String, Column> parseSchema(JsonNode fields) {
    Map<String, Column> columns = parseFields(fields, "", 0);
    require(count(columns) <= 10_000, "Too many fields: a table may have 10000");
    return columns;
  }

  private static int count(Map<String, Column> columns) {
    return columns.values().stream().mapToInt(column -> 1 + count(column.fields)).sum();
  }

  private static Map<String, Column> parseFields(JsonNode fields, String prefix, int recordLevels) {
    require(recordLevels <= 15, "Field " + prefix + " is nested over 15 RECORD levels deep");
    Map<String, Column> columns = new LinkedHashMap<>();
    for (JsonNode field : fields) {
      Column column = parseField(field, prefix, recordLevels);
      require(
          columns.put(key(column.name), column) == null,
          "Field " + column.path + " already exists in schema");
    }
    return Collections.unmodifiableMap(columns);
  }

  private static Column parseField(JsonNode field, String prefix, int recordLevels) {
    String name = field.path("name").asText("");
    String path = prefix + name;
    require(
        FLEXIBLE_NAME.matcher(name).matches() && !RESERVED_PREFIX.matcher(name).lookingAt(),
        "Invalid field name \"" + path + "\"");
    String typeName = Ascii.toUpperCase(field.path("type").asText(""));
    Type type =
        Enums.getIfPresent(Type.class, LEGACY_TYPE_NAMES.getOrDefault(typeName, typeName)).orNull();
    require(type != null, "Field " + path + " has the invalid type " + typeName);
    ((ObjectNode) field).put("type", type.name());
    String modeName = Ascii.toUpperCase(field.path("mode").asText("NULLABLE"));
    Mode mode = Enums.getIfPresent(Mode.class, modeName).orNull();
    require(mode != null, "Field " + path + " has the invalid mode " + modeName);
    String description = field.path("description").asText("");
    require(
        description.codePointCount(0, description.length()) <= 1024,
        "The description of field " + path + " is over 1024 characters");
    JsonNode children = field.path("fields");
    require(
        (type == Type.RECORD) != children.isEmpty(),
        "Field " + path + " must have subfields if, and only if, it is a RECORD");
    Map<String, Column> fields =
        children.isEmpty() ? Map.of() : parseFields(children, path + ".", recordLevels + 1);
    Column column = new Column(name, path, type, mode, fields, field);
    try {
      if (column.hasDefault()) {
        column.defaultValue();
      }
    } catch (InvalidRow e) {
      throw HttpError.invalid("Invalid default of field " + path + ": " + e.getMessage());
    }
    return column;
  }

  /** Allows only what a patch can do: add optional columns, and relax REQUIRED ones. */
  static void checkChange(Map<String, Column> before, Map<String, Column> after) {
    String mismatch = "Provided Schema does not match Table. Field ";
    for (Column old : before.values()) {
      Column now = after.get(key(old.name));
      require(now != null && now.name.equals(old.name), mismatch + old.path + " is missing");
      require(now.type == old.type, mismatch + old.path + " has changed type");
      require(
          now.mode == old.mode || (old.mode == Mode.REQUIRED && now.mode == Mode.NULLABLE),
          mismatch + old.path + " has changed mode");
      checkChange(old.fields, now.fields);
    }
    for (Column now : after.values()) {
      require(
          now.mode != Mode.REQUIRED || before.containsKey(key(now.name)),
          mismatch + now.path + " is new and cannot be REQUIRED");
    }
  }

  boolean repeated() {
    return mode == Mode.REPEATED;
  }

  boolean hasDefault() {
    return resource.hasNonNull("defaultValueExpression");
  }

  /** What is stored when a writer gives no value and the default applies. */
  JsonNode defaultValue() {
    return hasDefault()
        ? Defaults.evaluate(this, resource.get("defaultValueExpression").asText())
        : nullValue();
  }

  /** What is stored for NULL. */
  JsonNode nullValue() {
    return switch (mode) {
      case NULLABLE -> NullNode.getInstance();
      case REPEATED -> Json.array();
      case REQUIRED -> throw invalid("Missing required field: " + path + ".");
    };
  }

  InvalidRow invalid(String message) {
    return new InvalidRow(path, message);
  }
}
