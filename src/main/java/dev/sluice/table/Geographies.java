package dev.sluice.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** The rules for GEOGRAPHY values. Whether a polygon is valid on the sphere is left to BigQuery. */
final class Geographies {
  private static final int MAX_COLLECTIONS = 100;

  /** Parsing takes up to 50 times the text's size, so longer WKT is left to BigQuery. */
  private static final int MAX_CHECKED_CHARS = 1 << 20;

  private static final Pattern COLLECTION = Pattern.compile("COLLECTION", Pattern.CASE_INSENSITIVE);

  private Geographies() {}

  /** The point in WKT, which puts longitude first. */
  static String point(double latitude, double longitude) {
    if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) {
      throw new BadValueException(
          "latitude "
              + latitude
              + ", longitude "
              + longitude
              + " is not on the globe; they go up to 90 and 180 degrees");
    }
    return "POINT(" + degrees(longitude) + " " + degrees(latitude) + ")";
  }

  private static String degrees(double value) {
    return Decimals.toText(new BigDecimal(Floats.toText(value)));
  }

  /** Refuses text that is neither WKT nor a JSON object, which BigQuery reads as GeoJSON. */
  static void check(String text) {
    if (text.stripLeading().startsWith("{")) {
      byte[] utf8 = text.getBytes(UTF_8);
      JsonText.read(utf8, 0, utf8.length, JsonParser::skipChildren);
    } else if (text.length() <= MAX_CHECKED_CHARS && !isWkt(text)) {
      throw BadValueException.notA(
          ColumnType.GEOGRAPHY,
          text,
          "expected WKT, such as POINT(longitude latitude), or GeoJSON");
    }
  }

  private static boolean isWkt(String text) {
    // The reader recurses into collections with no bound of its own.
    if (COLLECTION.matcher(text).results().count() > MAX_COLLECTIONS) {
      return false;
    }
    try {
      return Arrays.stream(new WKTReader().read(text).getCoordinates())
          .allMatch(point -> Math.abs(point.y) <= 90 && Double.isFinite(point.x));
    } catch (ParseException | RuntimeException e) {
      return false;
    }
  }
}
