package dev.sluice.table;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Finds a float's shortest decimal by trying each length: slow, and plainly right. */
public final class ShortestDecimal {
  private ShortestDecimal() {}

  public static double of(float value) {
    if (!Float.isFinite(value) || value == 0) {
      return value;
    }
    BigDecimal exact = new BigDecimal(value);
    // From two digits, as Java's own definition has it, so the least float is 1.4E-45.
    for (int digits = 2; ; digits++) {
      // At a power of two the nearest may fall outside, while the one above is inside.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        String text = exact.round(new MathContext(digits, mode)).toString();
        if (Float.parseFloat(text) == value) {
          return Double.parseDouble(text);
        }
      }
    }
  }
}
