package dev.sluice.table;

import com.google.common.primitives.UnsignedLong;
import dev.sluice.table.Column.Bounds;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** The rules for NUMERIC and BIGNUMERIC values. */
public final class Decimals {
  static final Pattern DECIMAL =
      Pattern.compile("[-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d{1,9}+)?+");
  private static final int MAX_TEXT_LENGTH = 2000;
  private static final int NUMERIC_WHOLE_DIGITS = 29;
  private static final int BIGNUMERIC_WHOLE_DIGITS = 39;
  private static final int BIGNUMERIC_BITS = 255;

  private Decimals() {}

  static int scale(ColumnType type) {
    return type == ColumnType.NUMERIC ? 9 : 38;
  }

  static BigDecimal ofUnsigned(long value) {
    return new BigDecimal(UnsignedLong.fromLongBits(value).bigIntegerValue());
  }

  /** Plain digits with no trailing zeros, as BigQuery prints them. */
  public static String toText(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  /** Whether the text is ASCII digits with an optional sign, point and exponent. */
  public static boolean isDecimal(String text) {
    return text.length() <= MAX_TEXT_LENGTH && DECIMAL.matcher(text).matches();
  }

  public static BigDecimal parse(String text, ColumnType type) {
    String word = text.strip();
    if (!isDecimal(word)) {
      throw BadValueException.notA(type, text, "expected a number");
    }
    return new BigDecimal(word);
  }

  /** Refuses a precision and scale that BigQuery would refuse. */
  static void checkBounds(Column column, String path) {
    boolean numeric = column.type() == ColumnType.NUMERIC;
    if (!numeric && column.type() != ColumnType.BIGNUMERIC) {
      return;
    }
    int precision = column.bounds().precision();
    int scale = column.bounds().scale();
    // Only an unbounded BIGNUMERIC has the partial 39th digit.
    int maxWholeDigits = numeric ? NUMERIC_WHOLE_DIGITS : BIGNUMERIC_WHOLE_DIGITS - 1;
    if (scale < 0
        || scale > scale(column.type())
        || precision < scale
        || precision > scale + maxWholeDigits) {
      throw new RefusedException(
          "column %s is %s(%d, %d); the scale must be 0 to %d, and the precision from the scale to %d more"
              .formatted(
                  path, column.type(), precision, scale, scale(column.type()), maxWholeDigits));
    }
  }

  /** The value at the scale in which BigQuery stores the type. It must already fit. */
  static BigDecimal atFullScale(BigDecimal value, ColumnType type) {
    return value.setScale(scale(type), RoundingMode.UNNECESSARY);
  }

  /** Rounds to the column's scale, halves away from zero unless it says otherwise. */
  static BigDecimal fit(BigDecimal value, Column column) {
    Bounds bounds = column.bounds();
    boolean numeric = column.type() == ColumnType.NUMERIC;
    int scale = bounds.precision() > 0 ? bounds.scale() : scale(column.type());
    int maxWholeDigits =
        bounds.precision() > 0
            ? bounds.precision() - scale
            : numeric ? NUMERIC_WHOLE_DIGITS : BIGNUMERIC_WHOLE_DIGITS;
    // Extreme exponents are settled first: rescaling 1e999999999 would take hours.
    if (value.signum() == 0 || wholeDigits(value) < -scale) {
      return BigDecimal.ZERO;
    }
    if (wholeDigits(value) <= maxWholeDigits) {
      BigDecimal rounded =
          value.setScale(
              scale, bounds.roundHalfEven() ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP);
      if (rounded.signum() == 0
          || (wholeDigits(rounded) <= maxWholeDigits
              && rounded.unscaledValue().bitLength() <= BIGNUMERIC_BITS)) {
        return rounded;
      }
    }
    String parameters = bounds.precision() > 0 ? "(" + bounds.precision() + ", " + scale + ")" : "";
    throw new BadValueException(
        value + " does not fit " + column.type() + parameters + "; use a wider column type");
  }

  /** The digits before the point; negative when zeros follow it. */
  public static long wholeDigits(BigDecimal value) {
    return (long) value.precision() - value.scale();
  }
}
