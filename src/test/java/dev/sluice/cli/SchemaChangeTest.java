package dev.sluice.cli;

import static dev.sluice.cli.Events.TABLE;
import static dev.sluice.cli.Events.event;
import static dev.sluice.cli.Sluice.await;
import static dev.sluice.cli.Sluice.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.sluice.io.Tables;
import dev.sluice.io.WriteMethod;
import dev.sluice.io.gcp.CloudProject;
import dev.sluice.job.BeamFlags;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The descriptor, the table and the UDF change under a running job. */
@SuppressWarnings("try") // A job runs for as long as its try block.
class SchemaChangeTest {
  private static final String WIDER =
      Events.SOURCE
          .replace("int64 id = 1;", "int64 id = 1; string coupon = 8;")
          .replace("string f = 1;", "string f = 1; bool spare = 3;");

  private final LoopbackCloud cloud = new LoopbackCloud();

  @TempDir Path folder;

  @AfterEach
  void stopServices() {
    cloud.close();
  }

  /** An event of the wider schema: coupon: "X" parts { spare: true }. */
  private static byte[] widerEvent(int id) {
    return Bytes.concat(event("id: " + id), HexFormat.of().parseHex("420158" + "32021801"));
  }

  private void awaitRows(int count) {
    await(
        count + " rows are written",
        () -> cloud.bigQuery.table(TABLE).isPresent() && cloud.bigQuery.rowCount(TABLE) >= count);
  }

  private List<String> newValues() {
    return cloud.bigQuery.rows(TABLE).stream()
        .map(
            row ->
                row.path("id").asText() + " " + row.path("coupon") + " " + row.at("/parts/0/spare"))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMING_INSERTS", "AT_LEAST_ONCE"})
  void aNewFieldGetsItsColumnAndLosesNoValueWhileBigQueryCatchesUp(WriteMethod method)
      throws IOException {
    String write = method == WriteMethod.AT_LEAST_ONCE ? "AppendRows" : "tabledata.insertAll";
    cloud.bigQuery.delaySchemaPropagation(Duration.ofHours(1));
    cloud.publish("old", event("id: 1"));
    try (CloudJob job =
        new CloudJob(cloud, folder, Events.jobFlags(folder), Events.methodFlags(method))) {
      awaitRows(1);
      Events.write(folder, "event.proto", WIDER);
      cloud.publish("new", widerEvent(2));
      await("the write has been turned away twice", () -> cloud.bigQuery.calls(write) >= 3);
      cloud.bigQuery.finishSchemaPropagation();
      awaitRows(2);
    }

    assertThat(newValues()).containsExactly("1 null ", "2 \"X\" true");
    assertThat(cloud.deadLetters()).isEmpty();
  }

  @Test
  void aBadDescriptorOrUdfLeavesTheOldOneInForceAndAGoodOneReplacesIt() throws IOException {
    List<String> udf = Events.udfFlags(folder, "return dict(row, note='first')");
    cloud.publish("old", event("id: 1"));
    try (CloudJob job =
        new CloudJob(
            cloud,
            folder,
            Events.jobFlags(folder),
            udf,
            List.of("--udfReloadIntervalMinutes=0.00001"))) {
      awaitRows(1);
      Events.udfFlags(folder, "return (");
      Events.write(folder, "event.proto", "half a file");
      cloud.publish("unreadable", widerEvent(2));
      awaitRows(2);
      Events.write(folder, "event.proto", WIDER.replace("int64 id", "string id"));
      cloud.publish("incompatible", widerEvent(3));
      awaitRows(3);
      await("both copies are kept", () -> cloud.deadLetters().size() == 2);
      Events.udfFlags(folder, "return dict(row, note='second')");
      Events.write(folder, "event.proto", WIDER);
      // The bundle that is open may have begun before the files changed.
      await("all is acknowledged", () -> cloud.pubsub.unacknowledged(Events.SUBSCRIPTION) == 0);
      cloud.publish("new", widerEvent(4));
      awaitRows(4);
    }

    assertThat(newValues())
        .containsExactly("1 null ", "2 null null", "3 null null", "4 \"X\" true");
    assertThat(cloud.bigQuery.rows(TABLE))
        .map(row -> row.path("note").asText())
        .containsExactly("first", "first", "first", "second");
    assertThat(cloud.deadLetters())
        .map(
            letter ->
                letter.attributes().get("sluice.stage") + " " + letter.attributes().get("case"))
        .containsExactly("unknown-fields unreadable", "unknown-fields incompatible");
  }

  @Test
  void exactlyOnceKeepsItsColumnsAndCopiesTheMessage() throws IOException {
    cloud.publish("old", event("id: 1"));
    try (CloudJob job =
        new CloudJob(
            cloud, folder, Events.jobFlags(folder), Events.methodFlags(WriteMethod.EXACTLY_ONCE))) {
      awaitRows(1);
      Events.write(folder, "event.proto", WIDER);
      cloud.publish("new", widerEvent(2));
      awaitRows(2);
      await("the copy is kept", () -> !cloud.deadLetters().isEmpty());
    }

    assertThat(cloud.bigQuery.calls("tables.patch")).isZero();
    assertThat(cloud.deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.data()).isEqualTo(widerEvent(2)));
  }

  @Test
  void racingWorkersEachKeepTheOthersColumnsAndTheTablesPolicyTags() throws Exception {
    cloud.bigQuery.createTable(
        TABLE,
        json("[{'name': 'id', 'type': 'INTEGER', 'policyTags': {'names': ['secret']}}]")
            .toString());
    Tables tables = new CloudProject(BeamFlags.parse(cloud.flags())).tables();
    ExecutorService workers = Executors.newCachedThreadPool();
    List<Callable<TableSchema>> additions =
        Stream.of("a", "a", "b", "b", "c", "c")
            .<Callable<TableSchema>>map(
                name ->
                    () ->
                        tables.addColumns(
                            TableName.parse(TABLE),
                            new TableSchema(List.of(Column.of(name, ColumnType.STRING)))))
            .toList();

    for (Future<TableSchema> addition : workers.invokeAll(additions)) {
      addition.get();
    }

    workers.shutdown();
    JsonNode fields = cloud.bigQuery.table(TABLE).orElseThrow().at("/schema/fields");
    assertThat(fields.findValuesAsText("name")).containsExactlyInAnyOrder("id", "a", "b", "c");
    assertThat(fields.at("/0/policyTags")).isEqualTo(json("{'names': ['secret']}"));
  }

  @Test
  void aLocalTableGainsColumnsAtLaunchAndKeepsItsRows() {
    LocalCommands local = new LocalCommands(folder);
    local.publish(event("id: 1 parts { f: 'old' }"));
    local.ingest().ok();
    local.publish(widerEvent(2));
    List<String> flags = Events.jobFlags(folder);
    Events.write(folder, "event.proto", WIDER);

    local.run("ingest", "--untilIdle", flags).ok();

    assertThat(local.show(TABLE))
        .map(row -> row.path("coupon") + " " + row.path("parts"))
        .containsExactly(
            "null [{\"f\":\"old\",\"sizes\":[],\"spare\":null}]",
            "\"X\" [{\"f\":\"\",\"sizes\":[],\"spare\":true}]");
  }
}
