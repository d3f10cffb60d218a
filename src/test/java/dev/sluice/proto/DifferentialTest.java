package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.sluice.table.JsonText;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.TableSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the plans with protobuf's library and with each other, on random schemas and payloads.
 * For a longer run, set {@code -Dsluice.seeds}.
 */
class DifferentialTest {
  private static final int PAYLOADS = 60;
  private static final int TABLES = 4;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sluice.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void plansAgreeWithProtobuf(int seed) throws IOException {
    Random random = new Random(seed * 31337L);
    ProtoSchema schema = schema(seed);
    PlanSettings settings = new PlanSettings(random.nextBoolean(), ImmutableMap.of(), false);
    WireComparison comparison = new WireComparison(schema, settings);
    RandomPayloads payloads = new RandomPayloads(schema, random);
    int compared = 0;
    for (int i = 0; i < PAYLOADS; i++) {
      byte[] payload = payloads.next();
      compared += comparison.check(payload) ? 1 : 0;
      comparison.check(RandomPayloads.damage(payload, random));
      comparison.check(RandomPayloads.damage(payload, random));
    }
    assertThat(compared).as("payloads that became rows").isPositive();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRouteGivesTheSameRow(int seed) {
    Random random = new Random(seed);
    ProtoSchema schema = schema(seed);
    RandomPayloads payloads = new RandomPayloads(schema, random);
    for (int i = 0; i < TABLES; i++) {
      PlanSettings settings =
          new PlanSettings(random.nextBoolean(), ImmutableMap.of(), random.nextBoolean());
      TableSchema table =
          i == 0
              ? SchemaInference.infer(schema, settings)
              : RandomTables.next(schema.message(), random);
      Routes storage = new Routes(schema, settings, table, RowEncoding.STORAGE_WRITE);
      Routes insertAll = new Routes(schema, settings, table, RowEncoding.INSERT_ALL);
      for (int j = 0; j < PAYLOADS / TABLES; j++) {
        checkRoutes(storage, insertAll, payloads.next(), random);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void encodingJsonUndoesPrintingIt(int seed) {
    ProtoSchema schema = schema(seed);
    Random random = new Random(seed);
    RandomPayloads payloads = new RandomPayloads(schema, random);
    WirePlan<byte[]> toJson = WirePlan.toJson(schema, PlanSettings.DEFAULTS);
    MessageTypes types = new MessageTypes(schema, PlanSettings.DEFAULTS);
    ProtoJsonEncoder encoder = new ProtoJsonEncoder(types);
    Function<byte[], String> print =
        payload -> Outcome.of(() -> new String(toJson.convert(payload), UTF_8));
    Function<byte[], String> encodeAndPrint =
        json ->
            Outcome.of(
                () -> {
                  ByteArrayOutputStream wire = new ByteArrayOutputStream();
                  JsonText.parse(
                      json, 0, json.length, in -> wire.write(encoder.encode(types.root(), in)));
                  return print.apply(wire.toByteArray());
                });
    for (int i = 0; i < PAYLOADS; i++) {
      String json = print.apply(payloads.next());
      if (json.startsWith("{")) {
        assertThat(encodeAndPrint.apply(json.getBytes(UTF_8))).isEqualTo(json);
        assertThat(encodeAndPrint.apply(swapValue(json, random)))
            .as("only a missing required field gets past the encoder")
            .matches(
                outcome -> !outcome.startsWith(Outcome.PARSE) || outcome.endsWith("is missing"));
      }
    }
  }

  private static ProtoSchema schema(int seed) {
    // Neighbouring seeds start with like numbers.
    return RandomSchema.next(new Random(seed * 7919L));
  }

  private static void checkRoutes(Routes storage, Routes insertAll, byte[] payload, Random random) {
    String row = storage.direct(payload);
    assertThat(insertAll.direct(payload)).isEqualTo(row);
    String json = storage.udfInput(payload);
    if (!json.startsWith("{")) {
      return;
    }
    for (Routes routes : List.of(storage, insertAll)) {
      String afterUdf = routes.throughIdentityUdf(payload);
      assertThat(Outcome.withoutWording(afterUdf))
          .as("%s%n%s%n%s", row, afterUdf, json)
          .isEqualTo(Outcome.withoutWording(row));
    }
    for (byte[] damaged :
        List.of(RandomPayloads.damage(json.getBytes(UTF_8), random), swapValue(json, random))) {
      assertThat(insertAll.udfResult(damaged))
          .isEqualTo(storage.udfResult(damaged))
          .doesNotStartWith(Outcome.PARSE);
    }
  }

  /** Puts a value of another kind in some place, keeping the text valid JSON. */
  private static byte[] swapValue(String json, Random random) {
    List<String> values =
        Splitter.on(' ')
            .splitToList(
                "null true 0 -1.5 1e999999999 -1e-999999999 99999999999999999999 NaN \"\""
                    + " \"1e999999999\" \"1s\" \"\\ud800\" [] [null] [[]] [{}] {} {\"value\":{}}"
                    + " {\"@type\":\"t.M\"}");
    List<MatchResult> places =
        Pattern.compile("(?<=[:\\[])(?:\"[^\"\\\\]*\"|[-\\w.]+|\\[]|\\{[^{}]*})")
            .matcher(json)
            .results()
            .toList();
    if (places.isEmpty()) {
      return json.getBytes(UTF_8);
    }
    MatchResult place = places.get(random.nextInt(places.size()));
    return (json.substring(0, place.start())
            + values.get(random.nextInt(values.size()))
            + json.substring(place.end()))
        .getBytes(UTF_8);
  }
}
