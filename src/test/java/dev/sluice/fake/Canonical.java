package dev.sluice.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * The range of each type, and the one form in which its values are stored whichever API wrote them.
 * A value out of range throws {@link IllegalArgumentException} or {@link DateTimeException}.
 */
final class Canonical {
  private static final Pattern WKT =
      Pattern.compile(
          "(?is)\\s*((MULTI)?(POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\\s*(EMPTY|\\(.*\\))\\s*");
  private static final BigInteger NUMERIC_LIMIT = BigInteger.TEN.pow(38);

  private Canonical() {}

  static void check(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  static JsonNode integer(long value) {
    return TextNode.valueOf(Long.toString(value));
  }

  static JsonNode floating(double value) {
    return Double.isFinite(value)
        ? DoubleNode.valueOf(value)
        : TextNode.valueOf(Double.toString(value));
  }

  static int scale(Column column) {
    return column.type() == Column.Type.NUMERIC ? 9 : 38;
  }

  static JsonNode decimal(Column column, BigDecimal value) {
    check(value.stripTrailingZeros().scale() <= scale(column), "too many fractional digits");
    BigInteger scaled = value.setScale(scale(column), RoundingMode.UNNECESSARY).unscaledValue();
    check(
        column.type() == Column.Type.NUMERIC
            ? scaled.abs().compareTo(NUMERIC_LIMIT) < 0
            : scaled.bitLength() < 256,
        "out of range");
    BigDecimal stored = value;
    if (column.resource().hasNonNull("precision")) {
      stored = value.setScale(column.resource().path("scale").asInt(), RoundingMode.HALF_UP);
      check(stored.precision() <= column.resource().get("precision").asInt(), "too many digits");
    }
    return TextNode.valueOf(stored.stripTrailingZeros().toPlainString());
  }

  static JsonNode string(Column column, String value) {
    // Utf8 throws on half a surrogate pair.
    check(Utf8.encodedLength(value) <= 100_000_000, "too long");
    checkLength(column, value.codePointCount(0, value.length()));
    return TextNode.valueOf(value);
  }

  static JsonNode bytes(Column column, byte[] value) {
    checkLength(column, value.length);
    return TextNode.valueOf(Base64.getEncoder().encodeToString(value));
  }

  private static void checkLength(Column column, int length) {
    check(length <= column.resource().path("maxLength").asLong(Long.MAX_VALUE), "over maxLength");
  }

  static JsonNode date(LocalDate value) {
    checkYear(value.getYear());
    return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE.format(value));
  }

  static JsonNode time(LocalTime value) {
    return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_TIME.format(value));
  }

  static JsonNode datetime(LocalDateTime value) {
    checkYear(value.getYear());
    return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value));
  }

  static JsonNode timestamp(Instant value) {
    checkYear(value.atOffset(ZoneOffset.UTC).getYear());
    return TextNode.valueOf(value.toString());
  }

  private static void checkYear(int year) {
    check(year >= 1 && year <= 9999, "the year is out of range");
  }

  static JsonNode json(String text) {
    JsonNode value = Json.parse(text);
    check(!value.isMissingNode(), "empty JSON text");
    checkJson(value, 0);
    return value;
  }

  private static void checkJson(JsonNode value, int levelsAbove) {
    check(!value.isContainerNode() || levelsAbove < 500, "JSON nested over 500 levels");
    check(!value.isDouble() || Double.isFinite(value.doubleValue()), "JSON number out of range");
    value.forEach(child -> checkJson(child, levelsAbove + 1));
  }

  /** Checks the outline only, and keeps the text as it came. */
  static JsonNode geography(String text) {
    check(WKT.matcher(text).matches() || Json.parse(text).has("type"), "neither WKT nor GeoJSON");
    return TextNode.valueOf(text);
  }
}
