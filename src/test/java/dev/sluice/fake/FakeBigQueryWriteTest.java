package dev.sluice.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableDataInsertAllRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Int64Value;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.json.JSONArray;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FakeBigQueryWriteTest {
  private static final String TABLE = "p:d.t";
  private static final String PATH = "projects/p/datasets/d/tables/t";
  private static final String DEFAULT_STREAM = PATH + "/streams/_default";
  private static final String FIELDS =
      """
      {"name": "k", "type": "STRING", "mode": "REQUIRED"},
      {"name": "v", "type": "STRING", "defaultValueExpression": "'-'"}
      """;
  private static final GsonFactory GSON = GsonFactory.getDefaultInstance();

  @AutoClose private final FakeBigQuery fake = new FakeBigQuery();
  @AutoClose private BigQueryWriteClient client;
  private final Bigquery rest =
      new Bigquery.Builder(new NetHttpTransport(), GSON, null)
          .setRootUrl(fake.restUrl())
          .setApplicationName("test")
          .build();

  @BeforeEach
  void connect() throws IOException {
    client = BigQueryWriteClient.create(fake.writeSettings());
    fake.createTable(
        TABLE,
        """
        {"schema": {"fields": [%s]}, "tableConstraints": {"primaryKey": {"columns": ["k"]}}}
        """
            .formatted(FIELDS));
  }

  @Test
  void bothApisStoreTheSameValues() throws Exception {
    fake.createTable(
        "p:d.all",
        """
        [{"name": "Int", "type": "INTEGER"}, {"name": "real", "type": "FLOAT", "mode": "REPEATED"},
         {"name": "num", "type": "NUMERIC"}, {"name": "big", "type": "BIGNUMERIC"},
         {"name": "ok", "type": "BOOL"}, {"name": "größe 1", "type": "STRING"},
         {"name": "day", "type": "DATE"}, {"name": "time", "type": "TIME"},
         {"name": "civil", "type": "DATETIME"}, {"name": "at", "type": "TIMESTAMP"},
         {"name": "doc", "type": "JSON"}, {"name": "place", "type": "GEOGRAPHY"},
         {"name": "rec", "type": "RECORD", "fields": [{"name": "raw", "type": "BYTES"}]}]
        """);
    String row =
        """
        {"Int": "-9223372036854775808", "real": [1.5, "NaN"], "num": "-1.50", "big": "100",
         "ok": false, "größe 1": "é", "day": "0001-01-01", "time": "23:59:58.000100",
         "civil": "9999-12-31 23:59:59.999999", "at": "1969-12-31 23:59:59.5",
         "doc": "{\\"a\\": [1]}", "place": "POINT(1 2)", "rec": {"raw": %s}}
        """;

    String request = "{\"rows\": [{\"json\": " + row.formatted("\"+/8=\"") + "}]}";
    rest.tabledata()
        .insertAll("p", "d", "all", GSON.fromString(request, TableDataInsertAllRequest.class))
        .execute();
    // Google's own encoder, so that the fake's decoding is checked against other code.
    try (JsonStreamWriter writer =
        JsonStreamWriter.newBuilder("projects/p/datasets/d/tables/all", client).build()) {
      writer
          .append(
              new JSONArray(
                  "[" + row.formatted("[-5, -1]").replace("31 23:59:59.9", "31T23:59:59.9") + "]"))
          .get();
    }

    Object expected =
        Json.parse(
            """
            {"Int": "-9223372036854775808", "real": [1.5, "NaN"], "num": "-1.5", "big": "100",
             "ok": false, "größe 1": "é", "day": "0001-01-01", "time": "23:59:58.0001",
             "civil": "9999-12-31T23:59:59.999999", "at": "1969-12-31T23:59:59.500Z",
             "doc": {"a": [1]}, "place": "POINT(1 2)", "rec": {"raw": "+/8="}}
            """);
    assertThat(fake.rows("p:d.all")).isEqualTo(List.of(expected, expected));
  }

  @Test
  void rowErrorsAppendNothing() throws Exception {
    fake.rejectRows(row -> row.get("k").asText().equals("bad"), "refused");
    ProtoRows rows =
        rows("a", "bad", ",no key").toBuilder()
            .addSerializedRows(ByteString.fromHex("0a01ff")) // k is not UTF-8
            .addSerializedRows(ByteString.fromHex("0a01611001")) // v is a varint
            .build();

    try (StreamWriter writer = writer(DEFAULT_STREAM, "k", "v").build()) {
      assertThatThrownBy(() -> writer.append(rows).get())
          .cause()
          .isInstanceOfSatisfying(
              Exceptions.AppendSerializationError.class,
              e -> assertThat(e.getRowIndexToErrorMessage()).containsOnlyKeys(1, 2, 3, 4));
      writer.append(rows("b,1")).get();
    }
    assertThat(stored()).containsExactly("b,1");
  }

  @Test
  void aBufferedStreamKeepsOffsetsAndWaitsForAFlush() throws Exception {
    String stream =
        client
            .createWriteStream(
                PATH, WriteStream.newBuilder().setType(WriteStream.Type.BUFFERED).build())
            .getName();

    try (StreamWriter writer = writer(stream, "k", "v").build()) {
      writer.append(rows("a,1", "b,2"), 0).get();
      assertThatThrownBy(() -> writer.append(rows("a,1"), 0).get())
          .hasCauseInstanceOf(Exceptions.OffsetAlreadyExists.class);
      assertThatThrownBy(() -> writer.append(rows("d,4"), 3).get())
          .cause()
          .isInstanceOfSatisfying(
              Exceptions.OffsetOutOfRange.class,
              e -> assertThat(e.getExpectedOffset()).isEqualTo(2));
      assertThat(stored()).isEmpty();

      client.flushRows(
          FlushRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(0)).build());
      assertThat(client.finalizeWriteStream(stream).getRowCount()).isEqualTo(2);
      assertThatThrownBy(() -> writer.append(rows("c,3"), 2).get())
          .hasCauseInstanceOf(Exceptions.StreamFinalizedException.class);
    }
    assertThat(stored()).containsExactly("a,1");
    try (StreamWriter writer = writer(stream + "x", "k").build()) {
      assertThatThrownBy(() -> writer.append(rows("a")).get())
          .hasCauseInstanceOf(Exceptions.StreamNotFound.class);
    }
  }

  @Test
  void aPendingStreamWaitsForItsCommit() throws Exception {
    String stream =
        client
            .createWriteStream(
                PATH, WriteStream.newBuilder().setType(WriteStream.Type.PENDING).build())
            .getName();
    try (StreamWriter writer = writer(stream, "k").build()) {
      writer.append(rows("a")).get();
    }
    client.finalizeWriteStream(stream);
    assertThat(stored()).isEmpty();

    client.batchCommitWriteStreams(
        BatchCommitWriteStreamsRequest.newBuilder()
            .setParent(PATH)
            .addWriteStreams(stream)
            .build());
    assertThat(stored()).containsExactly("a,-");
  }

  @Test
  void aMissingValueIsNullUnlessTheWriterAsksForTheDefault() throws Exception {
    try (StreamWriter plain = writer(PATH + "/_default", "k", "v").build();
        StreamWriter defaulting =
            writer(DEFAULT_STREAM, "k", "v")
                .setDefaultMissingValueInterpretation(MissingValueInterpretation.DEFAULT_VALUE)
                .build()) {
      plain.append(rows("a")).get();
      defaulting.append(rows("b")).get();
    }
    assertThat(stored()).containsExactly("a,null", "b,-");
  }

  @Test
  void aNewColumnIsAMismatchUntilItPropagates() throws Exception {
    fake.delaySchemaPropagation(Duration.ofDays(1));
    String wider =
        "{\"schema\": {\"fields\": [" + FIELDS + ", {\"name\": \"n\", \"type\": \"STRING\"}]}}";
    rest.tables().patch("p", "d", "t", GSON.fromString(wider, Table.class)).execute();

    try (StreamWriter early = writer(DEFAULT_STREAM, "k", "n").build();
        StreamWriter old = writer(DEFAULT_STREAM, "k").build()) {
      assertThatThrownBy(() -> early.append(rows("a,1")).get())
          .hasCauseInstanceOf(Exceptions.SchemaMismatchedException.class);
      assertThat(old.append(rows("a")).get().hasUpdatedSchema()).isFalse();
      fake.finishSchemaPropagation();
      AppendRowsResponse response = old.append(rows("b")).get();
      assertThat(response.getUpdatedSchema().getFieldsCount()).isEqualTo(3);
    }
  }

  @Test
  void theHighestSequenceNumberWins() throws Exception {
    try (StreamWriter writer =
        writer(DEFAULT_STREAM, "k", "v", "_CHANGE_TYPE", "_CHANGE_SEQUENCE_NUMBER").build()) {
      writer.append(rows("a,new,UPSERT,1/10", "a,old,UPSERT,1/F", "b,1,UPSERT,1")).get();
      writer.append(rows("b,,DELETE,FFFFFFFFFFFFFFFF", "b,late,UPSERT,2")).get();
    }
    assertThat(stored()).containsExactly("a,new");
  }

  @Test
  void aLostResponseDuplicatesOnTheDefaultStream() throws Exception {
    fake.failNextAppendsInStream(1, Status.Code.RESOURCE_EXHAUSTED);
    fake.loseNextAppendResponses(1);

    try (StreamWriter writer = writer(DEFAULT_STREAM, "k", "v").build()) {
      assertThatThrownBy(() -> writer.append(rows("a,1")).get())
          .hasMessageContaining("RESOURCE_EXHAUSTED");
      writer.append(rows("a,1")).get();
      fake.fail("AppendRows"::equals, Status.Code.PERMISSION_DENIED);
      assertThatThrownBy(() -> writer.append(rows("b,2")).get())
          .hasMessageContaining("PERMISSION_DENIED");
    }
    assertThat(stored()).containsExactly("a,1", "a,1");
  }

  /** A writer of string fields, numbered from 1. */
  private StreamWriter.Builder writer(String stream, String... fields) {
    DescriptorProto.Builder row = DescriptorProto.newBuilder().setName("Row");
    for (String field : fields) {
      int number = row.getFieldCount() + 1;
      row.addFieldBuilder()
          .setName(field)
          .setNumber(number)
          .setType(FieldDescriptorProto.Type.TYPE_STRING);
    }
    return StreamWriter.newBuilder(stream, client)
        .setWriterSchema(ProtoSchema.newBuilder().setProtoDescriptor(row).build());
  }

  /** Each row is its values, comma-separated; an empty one is unset. */
  private static ProtoRows rows(String... rows) {
    ProtoRows.Builder encoded = ProtoRows.newBuilder();
    for (String row : rows) {
      ByteString bytes = ByteString.EMPTY;
      String[] values = row.split(",", -1);
      for (int i = 0; i < values.length; i++) {
        ByteString value = ByteString.copyFromUtf8(values[i]);
        if (!value.isEmpty()) {
          byte[] tagAndLength = {(byte) (((i + 1) << 3) | 2), (byte) value.size()};
          bytes = bytes.concat(ByteString.copyFrom(tagAndLength)).concat(value);
        }
      }
      encoded.addSerializedRows(bytes);
    }
    return encoded.build();
  }

  private List<String> stored() {
    return fake.rows(TABLE).stream()
        .map(row -> row.get("k").asText() + "," + row.get("v").asText())
        .toList();
  }
}
