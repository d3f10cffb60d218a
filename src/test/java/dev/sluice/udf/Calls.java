package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Calls UDFs with strings, and shows results as strings. */
final class Calls {
  private Calls() {}

  static Udf udf(String source) {
    return new Udf("udf.py", source, "transform", 30);
  }

  static UdfProcess start(String source) {
    return UdfProcess.start(udf(source));
  }

  static List<UdfInput> inputs(String... messages) {
    return Stream.of(messages).map(text -> new UdfInput(text.getBytes(UTF_8), null)).toList();
  }

  static List<UdfResult> results(UdfProcess process, List<UdfInput> inputs) {
    List<UdfResult> results = new ArrayList<>();
    process.call(
        inputs,
        (result, index) -> {
          assertThat(index).isEqualTo(results.size());
          results.add(result);
        });
    assertThat(results).hasSameSizeAs(inputs);
    return results;
  }

  /** For each message, its texts joined by " | ", or "failed: " and the description. */
  static List<String> call(UdfProcess process, String... messages) {
    return results(process, inputs(messages)).stream().map(Calls::show).toList();
  }

  static String show(UdfResult result) {
    if (result instanceof UdfResult.Rows rows) {
      return rows.texts().stream().map(text -> new String(text, UTF_8)).collect(joining(" | "));
    }
    return "failed: " + ((UdfResult.Failure) result).description();
  }
}
