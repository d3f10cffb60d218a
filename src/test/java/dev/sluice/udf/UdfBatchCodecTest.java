package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class UdfBatchCodecTest {
  @Test
  void aBatchIsItsCountOffsetsAndTexts() {
    List<UdfInput> inputs =
        List.of(
            new UdfInput("ab".getBytes(UTF_8), null),
            new UdfInput("c".getBytes(UTF_8), "{}".getBytes(UTF_8)));

    assertThat(UdfBatchCodec.encodeBatch(inputs))
        .isEqualTo(hex("00000002  00000018 0000001a 0000001a 0000001b 0000001d  6162 63 7b7d"));
  }

  @Test
  void resultsAreRowsOrFailures() {
    String twoTexts = "00000002  00000001 61  00000001 62";
    String noText = "00000000";
    String failure = "ffffffff  00000001 45  00000000  00000002 c3a9";

    assertThat(decode(twoTexts + noText + failure)).containsExactly("a | b", "", "failed: é");
  }

  @Test
  void aLengthPastTheEndIsNotAllocated() {
    assertThatThrownBy(() -> decode("00000001 7fffffff 61"))
        .hasMessage("damaged UDF results: a size of 2147483647 with 1 bytes left");
  }

  private static List<String> decode(String digits) {
    List<String> results = new ArrayList<>();
    UdfBatchCodec.decodeResults(hex(digits), result -> results.add(Calls.show(result)));
    return results;
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
