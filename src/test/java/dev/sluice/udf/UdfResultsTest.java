package dev.sluice.udf;

import static dev.sluice.udf.Calls.call;
import static dev.sluice.udf.Calls.inputs;
import static dev.sluice.udf.Calls.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.udf.UdfResult.Failure;
import dev.sluice.udf.UdfResult.Rows;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each message is a Python expression, and the UDF returns its value. */
class UdfResultsTest {
  private static UdfProcess process;

  @BeforeAll
  static void start() {
    process =
        Calls.start(
            """
            import collections, datetime, decimal, itertools, sys, types, uuid
            def throw(error):
                raise error
            class Unprintable(Exception):
                def __str__(self):
                    raise RuntimeError
            def circular():
                row = {}
                row["self"] = row
                return row
            def transform(message):
                return eval(message)
            """);
  }

  @AfterAll
  static void stop() {
    process.close();
  }

  @Test
  void aStringOrBytesIsPassedOnUnread() {
    assertThat(call(process, "'Zoë\\n行 🎲\\0'", "b'[{}]'", "bytearray(b'{')"))
        .containsExactly("Zoë\n行 🎲\0", "[{}]", "{");
  }

  @Test
  void aMappingIsSerialised() {
    assertThat(
            call(
                process,
                "{'é': 2**64, 'b': [None, True, 0.1]}",
                "collections.OrderedDict(a=1)",
                "types.MappingProxyType({'a': 1})"))
        .containsExactly(
            "{\"é\":18446744073709551616,\"b\":[null,true,0.1]}", "{\"a\":1}", "{\"a\":1}");
  }

  @Test
  void listsAndIteratorsGiveSeveralTextsAndSkipNone() {
    assertThat(
            call(
                process,
                "[{'a': 1}, None, '{}']",
                "('x', b'y')",
                "({'n': n} for n in (1, 2))",
                "map(str, (1, 2))"))
        .containsExactly("{\"a\":1} | {}", "x | y", "{\"n\":1} | {\"n\":2}", "1 | 2");
  }

  @Test
  void nothingReturnedGivesNoText() {
    assertThat(results(process, inputs("None", "[]", "iter(())", "[None]")))
        .containsOnly(new Rows(List.of()));
  }

  @Test
  void valuesThatJsonLacksAreSpeltAsBigQueryReadsThem() {
    assertThat(
            call(
                process,
                "{'v': datetime.datetime(2026, 3, 1, 12, 0, 0, 5, datetime.timezone.utc)}",
                "{'v': [datetime.date(2026, 3, 1), datetime.time(1, 2, 3)]}",
                "{'v': [*map(decimal.Decimal, ['0.10000000000000000001', '1E+3', '1E+999999'])]}",
                "{'v': [b'\\xfb\\xff', uuid.UUID(int=1)]}",
                "{'v': [{'b', 'c', 'a'}, (1, 2)]}",
                "{'v': [float('nan'), float('inf'), -float('inf'), 0.1, b'a']}"))
        .containsExactly(
            "{\"v\":\"2026-03-01T12:00:00.000005+00:00\"}",
            "{\"v\":[\"2026-03-01\",\"01:02:03\"]}",
            "{\"v\":[\"0.10000000000000000001\",\"1000\",\"1E+999999\"]}",
            "{\"v\":[\"+/8=\",\"00000000-0000-0000-0000-000000000001\"]}",
            "{\"v\":[[\"a\",\"b\",\"c\"],[1,2]]}",
            "{\"v\":[\"NaN\",\"Infinity\",\"-Infinity\",0.1,\"YQ==\"]}");
  }

  @Test
  void aResultWithNoJsonFormFails() {
    assertThat(call(process, "7", "[[{}]]", "{'v': object()}", "circular()", "'\\ud800'"))
        .satisfiesExactly(
            r -> assertThat(r).contains("TypeError", "a result of type int; return a JSON string"),
            r -> assertThat(r).contains("TypeError", "an element of type list"),
            r -> assertThat(r).contains("TypeError", "a value of type object"),
            r -> assertThat(r).contains("ValueError: Circular reference"),
            r -> assertThat(r).contains("UnicodeEncodeError", "surrogates"));
  }

  @Test
  void anExceptionNamesItsInnermostLineInTheFile() {
    assertThat(results(process, inputs("throw(ValueError('printer on fire'))")))
        .containsExactly(
            new Failure(
                "ValueError", "printer on fire", "ValueError: printer on fire (udf.py, line 3)"));
  }

  @Test
  void anyExceptionFailsItsMessageAlone() {
    assertThat(
            call(
                process,
                "sys.exit(0)",
                "throw(KeyboardInterrupt)",
                "throw(Unprintable)",
                "throw(OSError('\\udc80'))",
                "(row or throw(KeyError(2)) for row in ('{}', ''))",
                "input()",
                "'fine'"))
        .containsExactly(
            "failed: SystemExit: 0 (udf.py, line 12)",
            "failed: KeyboardInterrupt (udf.py, line 3)",
            "failed: Unprintable: <the exception cannot be printed> (udf.py, line 3)",
            "failed: OSError: \\udc80 (udf.py, line 3)",
            "failed: KeyError: 2 (udf.py, line 3)",
            "failed: EOFError: EOF when reading a line (udf.py, line 12)",
            "fine");
  }

  @Test
  void aLongExceptionIsCutBetweenCharactersAndKeepsItsPlace() {
    Failure failure = (Failure) results(process, inputs("throw(OSError('é' * 50000))")).get(0);

    assertThat(failure.message()).isEqualTo("é".repeat(2046) + "...");
    assertThat(failure.description())
        .isEqualTo("OSError: " + "é".repeat(348) + "... (udf.py, line 3)");
  }

  @Test
  void outputUpToTheLimitsIsDelivered() {
    List<UdfResult> results =
        results(process, inputs("'x' * (2**20 - 17)", "['x' * 2**24] + [''] * 99_999"));

    assertThat(((Rows) results.get(1)).texts()).hasSize(100_000);
    assertThat(((Rows) results.get(1)).texts().get(0).length).isEqualTo(16 << 20);
  }

  @Test
  void outputPastTheLimitsFails() {
    String tooLarge = "failed: OutputLimitError: one call gave more than 16 MB; return less";
    String tooMany = "failed: OutputLimitError: one call gave more than 100,000 rows; return fewer";

    assertThat(
            call(
                process,
                "'x' * (2**24 + 1)",
                "'é' * (2**23 + 1)",
                "itertools.repeat('x' * 2**20)",
                "['{}'] * 100_001",
                "itertools.repeat(None)",
                "'fine'"))
        .containsExactly(tooLarge, tooLarge, tooLarge, tooMany, tooMany, "fine");
  }

  @Test
  void aBatchLargerThanEveryBufferKeepsItsOrder() {
    List<String> texts = IntStream.range(0, 300).mapToObj(n -> n + "x".repeat(30_000)).toList();
    String[] literals = texts.stream().map(text -> "'" + text + "'").toArray(String[]::new);

    assertThat(call(process, literals)).isEqualTo(texts);
  }

  @Test
  void anEmptyBatchGivesNothing() {
    assertThat(call(process)).isEmpty();
  }
}
