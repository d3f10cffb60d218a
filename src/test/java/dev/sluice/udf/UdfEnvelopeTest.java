package dev.sluice.udf;

import static dev.sluice.udf.Calls.inputs;
import static dev.sluice.udf.Calls.udf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Python end of the cross-language transport, driven without Beam. */
class UdfEnvelopeTest {
  private static final String DRIVER =
      """
      import base64, sys
      host = {"__name__": "host", "SLUICE_UDF_HOST": open(sys.argv[1], encoding="utf-8").read()}
      exec(host["SLUICE_UDF_HOST"], host)
      responder = host["Responder"]()
      for request in sys.stdin:
          for reply in responder.answer(base64.b64decode(request)):
              print(base64.b64encode(reply).decode())
      responder.close()
      """;

  private static final String COUNTING =
      "import itertools\ncalls = itertools.count(1)\n"
          + "def transform(message): return f'%s {next(calls)}'";

  @TempDir Path folder;

  private record Answers(int status, List<List<String>> replies, String log) {}

  @Test
  void largeResultsAndCrashesSplitABatchAndEachReceiptStaysWithItsResult() throws Exception {
    String source =
        """
        import os
        def transform(message):
            if message == "crash":
                os._exit(3)
            return message + " " * (2_000_000 if message == "large" else 0)
        """;

    Answers answers = answer(request(source, "a", "large", "b", "crash", "c"));

    assertThat(answers.replies())
        .containsExactly(
            List.of("a: a", "large: large"),
            List.of(
                "b: b",
                "crash: failed: Python exited with status 3 while running transform in udf.py;"
                    + " look for os._exit or a fault in a native library"),
            List.of("c: c"));
  }

  @Test
  void theFileLoadsAgainOnlyWhenItChanges() throws Exception {
    Answers answers =
        answer(
            request(COUNTING.formatted("old"), "a"),
            request(COUNTING.formatted("old"), "b"),
            request(COUNTING.formatted("new"), "c"));

    assertThat(answers.replies())
        .containsExactly(List.of("a: old 1"), List.of("b: old 2"), List.of("c: new 1"));
  }

  @Test
  void aChangeThatDoesNotLoadLeavesTheEarlierFunctionInForce() throws Exception {
    Answers answers =
        answer(
            request(COUNTING.formatted("old"), "a"),
            request("def transform(", "b"),
            request(COUNTING.formatted("new"), "c"));

    assertThat(answers.replies())
        .containsExactly(List.of("a: old 1"), List.of("b: old 2"), List.of("c: new 1"));
    assertThat(answers.log()).contains("stays in force: udf.py, line 1: SyntaxError");
  }

  @Test
  void aNewWorkerFallsBackToTheFunctionOfTheLaunch() throws Exception {
    Answers answers =
        answer(requestWithFallback("def transform(", COUNTING.formatted("launch"), "a"));

    assertThat(answers.replies()).containsExactly(List.of("a: launch 1"));
  }

  @Test
  void withNoFunctionAtAllTheBundleFailsAndNoMessageIsBlamed() throws Exception {
    Answers answers = answer(request("import absent", "a"));

    assertThat(answers.status()).isNotZero();
    assertThat(answers.replies()).isEmpty();
    assertThat(answers.log()).contains("udf.py failed while loading");
  }

  /** Each message is its own receipt. */
  private static String request(String source, String... messages) {
    return requestWithFallback(source, source, messages);
  }

  private static String requestWithFallback(String source, String fallback, String... messages) {
    List<byte[]> receipts = Stream.of(messages).map(text -> text.getBytes(UTF_8)).toList();
    return Base64.getEncoder()
        .encodeToString(
            UdfEnvelope.encodeRequest(udf(source), udf(fallback), inputs(messages), receipts));
  }

  private Answers answer(String... requests) throws IOException, InterruptedException {
    Path host = Files.writeString(folder.resolve("host.py"), PythonSources.host());
    Path out = folder.resolve("replies");
    Path log = folder.resolve("log");
    int status =
        new ProcessBuilder("python3", "-c", DRIVER, host.toString())
            .redirectInput(Files.write(folder.resolve("requests"), List.of(requests)).toFile())
            .redirectOutput(out.toFile())
            .redirectError(log.toFile())
            .start()
            .waitFor();
    return new Answers(
        status,
        Files.readAllLines(out).stream().map(UdfEnvelopeTest::show).toList(),
        Files.readString(log));
  }

  private static List<String> show(String reply) {
    List<String> shown = new ArrayList<>();
    UdfEnvelope.decodeReply(
        Base64.getDecoder().decode(reply),
        (receipt, result) ->
            shown.add(new String(receipt, UTF_8) + ": " + Calls.show(result).strip()));
    return shown;
  }
}
