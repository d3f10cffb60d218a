package dev.sluice.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class FloatsTest {
  @Test
  void aFloatWidensToItsShortestDecimal() {
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      check(Float.intBitsToFloat(random.nextInt()));
      check((float) random.nextGaussian() * 1000);
      check(random.nextInt(100_000) / 100f);
    }
  }

  @Test
  void soDoPowersOfTwoAndTheirNeighbours() {
    for (float power = Float.MIN_VALUE; Float.isFinite(power); power *= 2) {
      check(Math.nextDown(power));
      check(-power);
      check(Math.nextUp(power));
    }
  }

  @Test
  void zeroKeepsItsSign() {
    check(-0f);
  }

  private static void check(float value) {
    assertThat((Double) Floats.widen(value)).isEqualTo((Double) ShortestDecimal.of(value));
  }
}
