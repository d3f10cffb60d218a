package dev.sluice.cli;

import static dev.sluice.cli.Events.DEAD_TOPIC;
import static dev.sluice.cli.Events.TABLE;
import static dev.sluice.cli.Sluice.await;
import static dev.sluice.cli.Sluice.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.sluice.io.WriteMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Metadata columns, partitions and upserts, which must come out the same locally and in the cloud.
 */
@SuppressWarnings("try") // A job runs for as long as its try block.
class TableOptionsTest {
  private static final String SCHEMA =
      """
      [{"name": "id", "type": "INTEGER"}, {"name": "note", "type": "STRING"}, {"name": "serial", "type": "NUMERIC"},
       {"name": "at", "type": "TIMESTAMP"}, {"name": "gone", "type": "BOOLEAN", "policyTags": {"names": ["secret"]}}]\
      """;

  /** In two parts, so that the second meets what the first has stored. */
  private static final ImmutableList<ImmutableList<String>> CHANGES =
      ImmutableList.of(
          ImmutableList.of(
              "id: 1 note: 'second' serial: 16",
              "id: 1 note: 'first' serial: 9",
              "id: 2 note: 'tied' serial: 5",
              "id: 3 note: 'delete' serial: 2",
              "id: 4 note: 'no sequence'"),
          ImmutableList.of(
              "id: 1 note: 'stale' serial: 15",
              "id: 2 note: 'latest' serial: 5",
              "id: 3 note: 'stale' serial: 1",
              "id: 5 note: 'huge' serial: 18446744073709551615",
              "id: 6 note: 'ancient' serial: 1 at {}"));

  @TempDir Path folder;

  private List<String> flags() {
    return Stream.of(
            Events.methodFlags(WriteMethod.AT_LEAST_ONCE),
            Events.udfFlags(folder, "return dict(row, gone=row['note'] == 'delete')"),
            List.of(
                "--bigQueryTableSchemaPath=" + Events.write(folder, "table.json", SCHEMA),
                "--metadataColumns=true",
                "--primaryKey=ID",
                "--sequenceField=serial",
                "--deleteField=gone",
                "--partitionField=at",
                "--partitionType=month",
                "--partitionExpirationDays=30",
                "--clusteringFields=note, id"))
        .flatMap(List::stream)
        .toList();
  }

  private static byte[][] events(List<String> texts) {
    return texts.stream().map(Events::event).toArray(byte[][]::new);
  }

  private static void check(List<? extends JsonNode> rows, List<String> errors) {
    assertThat(rows)
        .map(row -> row.path("id").asText() + " " + row.path("note").asText())
        .containsExactlyInAnyOrder("1 second", "2 latest", "5 huge");
    assertThat(rows)
        .allSatisfy(
            row -> {
              assertThat(row.path("subscription_name").asText()).isEqualTo(Events.SUBSCRIPTION);
              assertThat(row.path("message_id").asText()).isNotEmpty();
              assertThat(Instant.parse(row.path("publish_time").asText())).isAfter(Instant.EPOCH);
              assertThat(row.path("attributes")).isEqualTo(json("{'from': 'test'}"));
            });
    assertThat(errors)
        .satisfiesExactly(
            error -> assertThat(error).startsWith("serial: it is NULL"),
            error -> assertThat(error).contains("10 years back to 1 year ahead"));
  }

  @Test
  void locally() {
    LocalCommands local = new LocalCommands(folder);
    for (List<String> part : CHANGES) {
      local.publish(events(part));
      local.ingest(flags()).ok();
    }

    check(
        local.show(TABLE),
        local.show(DEAD_TOPIC).stream()
            .map(letter -> letter.at("/attributes/sluice.error").asText())
            .toList());
  }

  @Test
  void inTheCloud() throws IOException {
    try (LoopbackCloud cloud = new LoopbackCloud()) {
      try (CloudJob job = new CloudJob(cloud, folder, Events.jobFlags(folder), flags())) {
        for (List<String> part : CHANGES) {
          Arrays.stream(events(part))
              .forEach(data -> cloud.pubsub.publish(Events.TOPIC, data, Map.of("from", "test")));
          await("all is acknowledged", () -> cloud.pubsub.unacknowledged(Events.SUBSCRIPTION) == 0);
        }
      }

      check(
          cloud.bigQuery.rows(TABLE),
          cloud.deadLetters().stream()
              .map(letter -> letter.attributes().get("sluice.error"))
              .toList());
      JsonNode table = cloud.bigQuery.table(TABLE).orElseThrow();
      assertThat(table.path("timePartitioning"))
          .isEqualTo(json("{'type': 'MONTH', 'field': 'at', 'expirationMs': '2592000000'}"));
      assertThat(table.path("clustering")).isEqualTo(json("{'fields': ['note', 'id']}"));
      assertThat(table.at("/schema/fields/4/policyTags")).isEqualTo(json("{'names': ['secret']}"));
      assertThat(Sluice.run("show", TABLE, cloud.flags()).jsonLines())
          .containsExactlyElementsOf(cloud.bigQuery.rows(TABLE));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --partitionField=note           | column note is STRING
          --partitionField=att            | did you mean at?
          --partitionExpirationDays=3     | needs partitions
          --clusteringFields=parts        | REPEATED RECORD
          --primaryKey=id                 | --useStorageWriteApiAtLeastOnce=true
          --deleteField=note              | need --primaryKey
          """)
  void anOptionThatCannotWorkIsRefused(String flag, String mention) {
    new LocalCommands(folder).ingest(flag).isRefused(mention);
  }

  @Test
  void aFieldCannotShareAMetadataColumn() {
    Path schema =
        Events.write(
            folder,
            "m.proto",
            "syntax = 'proto3'; message M { map<string, string> attributes = 1; }");

    Sluice.run("schema", "--protoSchemaPath=" + schema, "--fullMessageName=M", "--metadataColumns")
        .isRefused("M.attributes");
  }
}
