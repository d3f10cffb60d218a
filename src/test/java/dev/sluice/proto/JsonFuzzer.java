package dev.sluice.proto;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Jazzer's target for the JSON plan. Run it with scripts/fuzz. */
public final class JsonFuzzer {
  private JsonFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    FuzzCase fuzzCase = FuzzCase.of(input);
    byte[] json = FuzzCase.payload(input);
    assertThat(fuzzCase.insertAll.udfResult(json))
        .isEqualTo(fuzzCase.storage.udfResult(json))
        .doesNotStartWith(Outcome.PARSE);
    fuzzCase.json.check(json);
  }
}
