package dev.sluice.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads GoogleSQL literals into the text that {@link Values#putText} takes. */
final class SqlLiterals {
  private static final Pattern OPENING =
      Pattern.compile(
          "(?i)\\s*(?:(?:DATETIME|DATE|TIMESTAMP|TIME|(?:BIG)?(?:NUMERIC|DECIMAL)|JSON)\\s*)?"
              + "(?<prefix>rb?|br?|)(?<quote>'{3}|\"{3}|'|\")");
  private static final Pattern HEX = Pattern.compile("(?i)\\s*([-+]?)0x(\\p{XDigit}+)");
  private static final Pattern WORD =
      Pattern.compile("(?i)\\s*(TRUE|FALSE|" + Decimals.DECIMAL.pattern() + ")");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:(?<letter>[abfnrtv\\\\?\"'`])|(?<octal>[0-3][0-7]{2})"
              + "|(?<hex>[xX]\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}))");
  private static final Pattern SEPARATOR = Pattern.compile("\\s*(?:,|\\z)");

  private final String sql;
  private int at;

  private SqlLiterals(String sql) {
    this.sql = sql;
  }

  /** The text of each literal in a comma-separated list, or empty if there is anything else. */
  static Optional<List<String>> parseList(String list) {
    SqlLiterals reader = new SqlLiterals(list.strip());
    List<String> texts = new ArrayList<>();
    while (reader.at < reader.sql.length()) {
      String text = reader.literal();
      if (text == null || reader.take(SEPARATOR) == null) {
        return Optional.empty();
      }
      texts.add(text);
    }
    return Optional.of(texts);
  }

  private @Nullable String literal() {
    Matcher opening = take(OPENING);
    if (opening != null) {
      String prefix = opening.group("prefix").toLowerCase(Locale.ROOT);
      return quoted(opening.group("quote"), prefix.contains("r"), prefix.contains("b"));
    }
    Matcher hex = take(HEX);
    if (hex != null) {
      return new BigInteger(hex.group(1) + hex.group(2), 16).toString();
    }
    Matcher word = take(WORD);
    return word == null ? null : word.group(1);
  }

  /** A loop, as a pattern for the whole string would recurse once for each character. */
  private @Nullable String quoted(String quote, boolean raw, boolean binary) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (!sql.startsWith(quote, at)) {
      if (at == sql.length()) {
        return null;
      }
      boolean backslash = sql.charAt(at) == '\\';
      if (backslash && !raw) {
        Matcher escape = take(ESCAPE);
        if (escape == null) {
          return null;
        }
        int code = unescape(escape);
        bytes.writeBytes(
            binary ? new byte[] {(byte) code} : Character.toString(code).getBytes(UTF_8));
      } else {
        // Even in a raw string, a quote after a backslash does not end it.
        int end = sql.offsetByCodePoints(at, backslash && at + 1 < sql.length() ? 2 : 1);
        bytes.writeBytes(sql.substring(at, end).getBytes(UTF_8));
        at = end;
      }
    }
    at += quote.length();
    return binary ? Base64.getEncoder().encodeToString(bytes.toByteArray()) : bytes.toString(UTF_8);
  }

  private static int unescape(Matcher escape) {
    String letter = escape.group("letter");
    if (letter != null) {
      int control = "abtnvfr".indexOf(letter); // In ASCII's order, from the bell at 7.
      return control < 0 ? letter.charAt(0) : 7 + control;
    }
    String octal = escape.group("octal");
    return octal != null
        ? Integer.parseInt(octal, 8)
        : Integer.parseInt(escape.group("hex").substring(1), 16);
  }

  private @Nullable Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(sql).region(at, sql.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
