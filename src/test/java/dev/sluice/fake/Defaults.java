package dev.sluice.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Evaluates default expressions: literals, arrays of them, the current time and UUIDs. */
final class Defaults {
  private static final String QUOTED = "'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"";
  private static final Pattern TYPED_STRING = Pattern.compile("[A-Za-z]*\\s*(" + QUOTED + ")");
  private static final Pattern ELEMENT = Pattern.compile("(?:" + QUOTED + "|[^,])+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

  private Defaults() {}

  static JsonNode evaluate(Column column, String expression) {
    String text = expression.strip();
    if (Ascii.equalsIgnoreCase(text, "NULL")) {
      return column.nullValue();
    }
    if (!column.repeated()) {
      return scalar(column, text);
    }
    if (!text.startsWith("[") || !text.endsWith("]")) {
      throw column.invalid("not an array literal: " + text);
    }
    ArrayNode elements = Json.array();
    ELEMENT
        .matcher(text.substring(1, text.length() - 1).strip())
        .results()
        .forEach(element -> elements.add(scalar(column, element.group().strip())));
    return elements;
  }

  private static JsonNode scalar(Column column, String text) {
    Matcher string = TYPED_STRING.matcher(text);
    if (string.matches()) {
      String value = unquote(string.group(1));
      return column.type() == Column.Type.BYTES
          ? Canonical.bytes(column, value.getBytes(UTF_8))
          : JsonRowReader.value(column, TextNode.valueOf(value));
    }
    Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
    return switch (column.type() + " " + Ascii.toUpperCase(text).replace("()", "")) {
      case "BOOLEAN TRUE" -> BooleanNode.TRUE;
      case "BOOLEAN FALSE" -> BooleanNode.FALSE;
      case "TIMESTAMP CURRENT_TIMESTAMP" -> Canonical.timestamp(now);
      case "DATE CURRENT_DATE" -> Canonical.date(LocalDate.ofInstant(now, ZoneOffset.UTC));
      case "DATETIME CURRENT_DATETIME" ->
          Canonical.datetime(LocalDateTime.ofInstant(now, ZoneOffset.UTC));
      case "STRING GENERATE_UUID" -> TextNode.valueOf(UUID.randomUUID().toString());
      default -> number(column, text);
    };
  }

  private static JsonNode number(Column column, String text) {
    if (!JsonRowReader.DECIMAL.matcher(text).matches()) {
      throw column.invalid("the fake cannot evaluate " + text);
    }
    return switch (column.type()) {
      case FLOAT -> Canonical.floating(Double.parseDouble(text));
      case INTEGER, NUMERIC, BIGNUMERIC -> JsonRowReader.value(column, TextNode.valueOf(text));
      default -> throw column.invalid(text + " is not a " + column.type());
    };
  }

  private static String unquote(String quoted) {
    return ESCAPE
        .matcher(quoted.substring(1, quoted.length() - 1))
        .replaceAll(
            escape ->
                switch (escape.group(1)) {
                  case "n" -> "\n";
                  case "r" -> "\r";
                  case "t" -> "\t";
                  default -> Matcher.quoteReplacement(escape.group(1));
                });
  }
}
