package dev.sluice.proto;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Jazzer's target for the wire plans. Run it with scripts/fuzz. */
public final class WireFuzzer {
  private WireFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    FuzzCase fuzzCase = FuzzCase.of(input);
    byte[] payload = FuzzCase.payload(input);
    fuzzCase.wire.check(payload);
    assertThat(fuzzCase.insertAll.direct(payload)).isEqualTo(fuzzCase.storage.direct(payload));
  }
}
