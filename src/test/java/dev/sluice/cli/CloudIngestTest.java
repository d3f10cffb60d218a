package dev.sluice.cli;

import static dev.sluice.cli.Events.SUBSCRIPTION;
import static dev.sluice.cli.Events.TABLE;
import static dev.sluice.cli.Events.event;
import static dev.sluice.cli.Sluice.await;
import static dev.sluice.cli.Sluice.json;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.fake.FakePubsub;
import dev.sluice.io.WriteMethod;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real source and sinks, against services on loopback. */
@SuppressWarnings("try") // A job runs for as long as its try block.
class CloudIngestTest {
  private final LoopbackCloud cloud = new LoopbackCloud();

  @TempDir Path folder;

  @AfterEach
  void stopServices() {
    cloud.close();
  }

  @ParameterizedTest
  @EnumSource(WriteMethod.class)
  void eachMessageEndsAsItsRowOrItsOwnDeadLetter(WriteMethod method) throws IOException {
    Map<String, byte[]> sent = new HashMap<>();
    for (int id = 1; id <= 300; id++) {
      sent.put(
          "event " + id,
          event("id: %d note: '%s'".formatted(id, id % 40 == 0 ? "refuse" : "fine")));
    }
    sent.put(
        "values",
        event(
            "id: 1000 note: 'Zo\\303\\253' at { seconds: -1 nanos: 999999999 } blob: '\\377'"
                + " serial: 18446744073709551615 parts { f: 'f' sizes: [nan, -0.0, 1e300] } parts"
                + " {} scores { key: 'a' value: 0.1 }"));
    sent.put("parse", Events.truncated());
    sent.put("convert", event("id: 1001 at { seconds: 253402300800 }"));
    sent.put("unknown", Events.withUnknownField("id: 1002"));
    sent.put("huge", new byte[7_000_000]);
    Map<String, String> ids = new HashMap<>();
    sent.forEach((name, data) -> ids.put(name, cloud.publish(name, data)));
    cloud.bigQuery.rejectRows(
        row -> row.path("note").asText().equals("refuse"), "not on a Tuesday");

    try (CloudJob job =
        new CloudJob(cloud, folder, Events.jobFlags(folder), Events.methodFlags(method))) {
      awaitSettled(295, 11);
    }

    assertThat(cloud.bigQuery.rows(TABLE).stream().map(row -> row.path("id").asInt()))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.concat(
                    IntStream.rangeClosed(1, 300).filter(id -> id % 40 != 0),
                    IntStream.of(1000, 1002))
                .boxed()
                .toList());
    assertThat(cloud.bigQuery.rows(TABLE))
        .contains(
            (ObjectNode)
                json(
                    """
                    {'id': '1000', 'note': 'Zoë', 'at': '1969-12-31T23:59:59.999999Z', 'blob': '/w==', 'serial': '18446744073709551615',
                     'parts': [{'f': 'f', 'sizes': ['NaN', -0.0, 1e300]}, {'f': '', 'sizes': []}], 'scores': [{'key': 'a', 'value': 0.1}]}\
                    """));
    Map<String, String> stages =
        new HashMap<>(
            Map.of(
                "parse",
                "parse",
                "huge",
                "parse",
                "convert",
                "convert",
                "unknown",
                "unknown-fields"));
    IntStream.rangeClosed(1, 7).forEach(n -> stages.put("event " + 40 * n, "write"));
    assertThat(
            cloud.deadLetters().stream()
                .collect(
                    toMap(
                        letter -> letter.attributes().get("case"),
                        letter -> letter.attributes().get("sluice.stage"))))
        .isEqualTo(stages);
    for (FakePubsub.Message letter : cloud.deadLetters()) {
      String name = letter.attributes().get("case");
      assertThat(originalData(letter)).as(name).isEqualTo(sent.get(name));
      assertThat(letter.attributes())
          .containsEntry("sluice.messageId", ids.get(name))
          .doesNotContainKey("sluice.row");
      assertThat(letter.attributes().containsKey("sluice.rowsWritten"))
          .as(name)
          .isEqualTo(name.equals("unknown"));
      assertThat(letter.attributes().get("sluice.error").contains("not on a Tuesday"))
          .as(name)
          .isEqualTo(name.startsWith("event"));
    }
  }

  private byte[] originalData(FakePubsub.Message letter) throws IOException {
    String spill = letter.attributes().get("sluice.spill");
    return spill == null
        ? letter.data()
        : new ObjectMapper()
            .readTree(cloud.storage.get(spill).orElseThrow())
            .path("data")
            .binaryValue();
  }

  @ParameterizedTest
  @EnumSource(WriteMethod.class)
  void aUdfsRefusedRowIsNamedAndAnOmittedKeyTakesItsDefault(WriteMethod method) throws IOException {
    String udfTopic = "projects/my-project/topics/udf";
    cloud.pubsub.createTopic(udfTopic);
    cloud.pubsub.createSubscription("projects/my-project/subscriptions/udf", udfTopic);
    cloud.bigQuery.createTable(
        TABLE,
        """
        [{"name": "n", "type": "INTEGER"}, {"name": "soldVia", "type": "STRING", "defaultValueExpression": "'web'"}]\
        """);
    cloud.bigQuery.rejectRows(row -> row.path("n").asInt() == 2, "two is out");
    // Large enough that exactly-once stores it once, instead of with each row.
    byte[] fansOut = event("id: 4 note: '%s'".formatted("x".repeat(3_000_000)));
    cloud.publish("fans out", fansOut);
    cloud.publish("raises", event("id: 0"));
    List<String> udf =
        Events.udfFlags(
            folder,
            """
            1 / int(row['id'])
            return [{'n': 0}, {'n': 1, 'soldVia': None}, {'n': 2}, {'n': 3, 'soldVia': 'app'}]\
            """);

    try (CloudJob job =
        new CloudJob(
            cloud,
            folder,
            Events.jobFlags(folder),
            Events.methodFlags(method),
            udf,
            List.of("--udfOutputTopic=" + udfTopic))) {
      awaitSettled(3, 1);
    }

    assertThat(cloud.bigQuery.rows(TABLE))
        .map(row -> row.path("n").asText() + " " + row.path("soldVia").asText())
        .containsExactlyInAnyOrder("0 web", "1 web", "3 app");
    assertThat(cloud.deadLetters())
        .singleElement()
        .satisfies(
            letter -> {
              assertThat(letter.data()).isEqualTo(fansOut);
              assertThat(letter.attributes())
                  .containsEntry("sluice.stage", "write")
                  .containsEntry("sluice.row", "2")
                  .containsEntry("case", "fans out");
            });
    assertThat(cloud.pubsub.published(udfTopic))
        .singleElement()
        .satisfies(
            letter ->
                assertThat(letter.attributes())
                    .containsEntry("sluice.stage", "udf")
                    .containsEntry("udfErrorMessage", "division by zero")
                    .containsEntry("case", "raises"));
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMING_INSERTS", "AT_LEAST_ONCE"})
  void anOutageHoldsMessagesAndAcknowledgementFollowsTheWrite(WriteMethod method)
      throws IOException {
    cloud.bigQuery.createTable(
        TABLE,
        """
        [{"name": "id", "type": "INTEGER"}, {"name": "serial", "type": "NUMERIC", "defaultValueExpression": "7"},
         {"name": "spare", "type": "STRING", "defaultValueExpression": "'unfed'"}]\
        """);
    Map<String, Integer> events = new HashMap<>();
    IntStream.rangeClosed(1, 20)
        .forEach(id -> events.put(cloud.publish("event", event("id: " + id)), id));
    String poison = cloud.publish("parse", Events.truncated());
    cloud.pubsub.onAcknowledge(
        id -> {
          if (id.equals(poison)) {
            assertThat(cloud.deadLetters()).hasSize(1);
          } else {
            assertThat(cloud.bigQuery.rows(TABLE))
                .anyMatch(row -> row.path("id").asInt() == events.get(id));
          }
        });
    cloud.bigQuery.failNext(3, "tabledata.insertAll"::equals, 403, "accessDenied");
    cloud.bigQuery.failRowsOfNextInserts(2);
    cloud.bigQuery.failNext(3, "AppendRows"::equals, Status.Code.PERMISSION_DENIED);
    cloud.pubsub.failNext(3, "publish"::equals, 403);

    try (CloudJob job =
        new CloudJob(
            cloud,
            folder,
            Events.jobFlags(folder),
            Events.methodFlags(method),
            List.of("--createDisposition=CREATE_NEVER"))) {
      awaitSettled(20, 1);
    }

    assertThat(
            cloud.bigQuery.calls(
                method == WriteMethod.AT_LEAST_ONCE ? "AppendRows" : "tabledata.insertAll"))
        .isGreaterThan(3);
    assertThat(cloud.pubsub.calls("publish")).isEqualTo(4);
    // An unset field is NULL even where its column has a default; only an unfed column takes one.
    assertThat(cloud.bigQuery.rows(TABLE))
        .containsExactlyInAnyOrderElementsOf(
            events.values().stream()
                .map(
                    id ->
                        (ObjectNode) json("{'id': '" + id + "', 'serial': null, 'spare': 'unfed'}"))
                .toList());
    assertThat(cloud.deadLetters()).hasSize(1);
  }

  private void awaitSettled(int rows, int letters) {
    await(
        "the rows and dead letters have arrived, and all is acknowledged",
        () ->
            cloud.bigQuery.rowCount(TABLE) >= rows
                && cloud.deadLetters().size() >= letters
                && cloud.pubsub.unacknowledged(SUBSCRIPTION) == 0);
  }
}
