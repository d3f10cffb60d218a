package dev.sluice.proto;

import static dev.sluice.proto.Protos.delimited;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Excerpts;
import dev.sluice.table.RowEncoding;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Input of extreme size or depth must fail like any other, not exhaust the stack or the heap. */
class LimitsTest {
  private static final Example EXTREME =
      Example.of(
          """
          M next = 1; repeated bool flags = 2; google.protobuf.Any any = 3; string text = 4;
          int64 whole = 5; google.protobuf.Duration span = 6; google.protobuf.FieldMask mask = 7;
          google.protobuf.Timestamp at = 8; google.type.Date day = 9; double real = 10; uint64 big = 11;
          """);
  private static final String ANY_RECORD = "any RECORD<typeUrl STRING, value BYTES>";
  private static final String TOO_DEEP = "nested past the limit of 100 levels";

  @Test
  void nestingStopsWhereProtobufsDoes() {
    assertThat(EXTREME.row(nested(100))).startsWith("{");
    assertThat(EXTREME.row(nested(101))).contains(TOO_DEEP);
    assertThat(EXTREME.row(nested(10_000))).contains(TOO_DEEP);
  }

  private static byte[] nested(int levels) {
    byte[] payload = {};
    for (int i = 0; i < levels; i++) {
      payload = delimited(1, payload);
    }
    return payload;
  }

  @Test
  void unknownGroupsCountAsNesting() {
    assertThat(EXTREME.row(Protos.hex("7b".repeat(10_000) + "7c".repeat(10_000))))
        .contains(TOO_DEEP);
  }

  @Test
  void anAnyInAnAnyCountsAsNesting() {
    byte[] any = {};
    for (int i = 0; i < 1000; i++) {
      any = Bytes.concat(delimited(1, "/google.protobuf.Any".getBytes(UTF_8)), delimited(2, any));
    }
    assertThat(EXTREME.row(delimited(3, any))).startsWith(Outcome.CONVERT).contains(TOO_DEEP);
  }

  @Test
  void tooManyValuesFailThatMessageAlone() {
    Routes routes = EXTREME.into("flags REPEATED BOOLEAN").routes(RowEncoding.STORAGE_WRITE);
    assertThat(routes.direct(delimited(2, new byte[9_900_000])))
        .startsWith("parse: not a valid t.M: it holds more than the limit of");
    assertThat(routes.direct(delimited(2, new byte[1]))).isEqualTo("{\"flags\":[false]}");
  }

  @Test
  void aRowOrJsonThatOutgrowsItsLimitIsABadValue() {
    // Each zero byte takes six in JSON.
    byte[] payload = delimited(4, new byte[6_000_000]);
    Routes routes = EXTREME.routes(RowEncoding.INSERT_ALL);
    assertThat(routes.direct(payload)).startsWith("convert: text: the row is larger than");
    assertThat(routes.udfInput(payload)).startsWith("convert: text: its JSON is larger than");
  }

  @Test
  void deepJsonFromAUdfIsRefused() {
    String deep = "[".repeat(10_000) + "]".repeat(10_000);
    assertThat(EXTREME.udfResult("{'next':" + deep + "}")).endsWith("past BigQuery's 500 levels");
    assertThat(EXTREME.ignoringUnknownValues().udfResult("{'x':" + deep + "}"))
        .startsWith(Outcome.NOT_JSON);
    assertThat(
            EXTREME
                .into(ANY_RECORD)
                .udfResult(
                    "{'any':" + "{'@type':'/t.M','any':".repeat(200) + "{}" + "}".repeat(201)))
        .contains(TOO_DEEP);
  }

  static Stream<String> columns() {
    return Stream.concat(
        Arrays.stream(ColumnType.values())
            .filter(type -> type != ColumnType.RECORD && type != ColumnType.STRING)
            .map(type -> "x " + type),
        Stream.of(
            "whole INTEGER",
            "whole FLOAT",
            "whole TIMESTAMP",
            "real NUMERIC",
            "span FLOAT",
            "at RECORD<seconds INTEGER>",
            "day DATE",
            ANY_RECORD));
  }

  @ParameterizedTest
  @MethodSource("columns")
  void hugeExponentsAndLongTextsGiveARowOrAShortError(String column) {
    Example example = EXTREME.withEpochFields("whole:millis").into(column);
    String key = column.substring(0, column.indexOf(' '));
    String digits = "1".repeat(100_001);
    for (String value :
        List.of(
            "1e999999999",
            "-1e-999999999",
            "1e99999999999",
            "0e999999999",
            digits,
            "'1e999999999'",
            "'" + digits + "'",
            "'" + digits + "s'",
            "'0x" + digits + "'",
            "'0." + digits + "'",
            "'2024-01-01 00:00:00 " + "A/".repeat(50_000) + "'",
            "'" + "GEOMETRYCOLLECTION(".repeat(10_000) + "'",
            "'" + "[".repeat(10_000) + "'",
            "{'" + digits + "':1}",
            "{'year':1e300}",
            "{'@type':'/t.M','big':'1e536870000'}")) {
      assertThat(example.udfResult("{'" + key + "':" + value + "}"))
          .as(Excerpts.of(value, 40))
          .matches(outcome -> outcome.startsWith("{") || outcome.length() < 600);
    }
  }
}
