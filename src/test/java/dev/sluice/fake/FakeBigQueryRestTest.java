package dev.sluice.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.QueryRequest;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableDataInsertAllRequest;
import com.google.api.services.bigquery.model.TableDataInsertAllResponse;
import com.google.api.services.bigquery.model.TableDataList;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FakeBigQueryRestTest {
  private static final String TABLE = "p:d.t";
  private static final String ID = "{'name':'id','type':'INT64'}";

  @AutoClose private final FakeBigQuery fake = new FakeBigQuery();
  private final Bigquery client =
      new Bigquery.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
          .setRootUrl(fake.restUrl())
          .setApplicationName("test")
          .build();

  @Test
  void createsOnlyLegalTables() throws IOException {
    assertReason("notFound", () -> create(ID));
    fake.createDataset("p:d");
    assertThat(client.datasets().get("p", "d").execute().getId()).isEqualTo("p:d");

    assertReason("invalid", () -> create("{'name':'a.b','type':'STRING'}"));
    assertReason("invalid", () -> create("{'name':'_table_x','type':'STRING'}"));
    assertReason("invalid", () -> create("{'name':'r','type':'RECORD'}"));
    assertReason("invalid", () -> create(ID + ",{'name':'ID','type':'STRING'}"));
    assertReason("invalid", () -> create(nested(16)));
    create(nested(15));
    assertReason("duplicate", () -> create(ID));
  }

  @Test
  void writersSeeAPatchLate() throws IOException {
    fake.createTable(TABLE, json("[" + ID + "]"));
    insert("", "{'json':{'id':1}}");
    fake.delaySchemaPropagation(Duration.ofDays(1));
    String etag = client.tables().get("p", "d", "t").execute().getEtag();
    String wider = ID + ",{'name':'note','type':'STRING'}";

    assertReason(
        "invalid", () -> patch(ID + ",{'name':'n','type':'DATE','mode':'REQUIRED'}", etag));
    assertReason("invalid", () -> patch("{'name':'id','type':'STRING'}", etag));
    patch(wider, etag);
    assertReason("conditionNotMet", () -> patch(wider, etag));

    assertThat(insert("", "{'json':{'note':'x'}}")).containsExactly("0 invalid");
    fake.finishSchemaPropagation();
    assertThat(insert("", "{'json':{'note':'x'}}")).isEmpty();
    assertRows("[{'id':'1','note':null},{'id':null,'note':'x'}]");
  }

  @Test
  void oneBadRowStopsTheOthersUnlessSkipped() throws IOException {
    fake.createTable(TABLE, json("[" + ID + "]"));
    fake.rejectRows(row -> row.get("id").asInt() == 2, "no twos");
    String rows = "{'json':{'id':1}},{'json':{'id':2}},{'json':{'id':3,'extra':0}}";

    assertThat(insert("", rows)).containsExactly("0 stopped", "1 invalid", "2 invalid");
    assertThat(insert("'skipInvalidRows':true,'ignoreUnknownValues':true,", rows))
        .containsExactly("1 invalid");
    assertRows("[{'id':'1'},{'id':'3'}]");
  }

  @Test
  void insertIdsMakeRetriesSafe() throws IOException {
    fake.createTable(TABLE, json("[" + ID + "]"));
    fake.failNext(1, "tabledata.insertAll"::equals, 403, "rateLimitExceeded");
    fake.failRowsOfNextInserts(1);
    String rows = "{'insertId':'a','json':{'id':1}},{'insertId':'b','json':{'id':2}}";

    assertReason("rateLimitExceeded", () -> insert("", rows));
    assertThat(insert("", rows)).containsExactly("0 backendError");
    assertThat(insert("", rows)).isEmpty();
    assertRows("[{'id':'2'},{'id':'1'}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INTEGER   | 9007199254740992
          INTEGER   | '9223372036854775808'
          FLOAT     | '1.5'
          NUMERIC   | '0.0000000001'
          NUMERIC   | '1e29'
          BYTES     | '-_8='
          DATE      | '0000-12-31'
          TIMESTAMP | '2024-01-01T00:00:00.1234567Z'
          JSON      | {'a':1}
          JSON      | '{} x'
          """)
  void refusesMisspeltValues(String type, String value) throws IOException {
    fake.createTable(TABLE, json("[{'name':'v','type':'" + type + "'}]"));

    assertThat(insert("", "{'json':{'v':" + value + "}}")).containsExactly("0 invalid");
  }

  @Test
  void bareNanFailsTheRequest() {
    fake.createTable(TABLE, json("[{'name':'v','type':'FLOAT'}]"));
    GenericUrl url =
        new GenericUrl(client.getBaseUrl() + "projects/p/datasets/d/tables/t/insertAll");
    byte[] body = json("{'rows':[{'json':{'v':NaN}}]}").getBytes(UTF_8);

    assertThatThrownBy(
            () ->
                client
                    .getRequestFactory()
                    .buildPostRequest(url, new ByteArrayContent("application/json", body))
                    .execute())
        .hasMessageContaining("parseError");
  }

  @Test
  void onlyAnOmittedKeyTakesTheDefault() throws IOException {
    fake.createTable(
        TABLE,
        """
        [{"name": "s", "type": "STRING", "defaultValueExpression": "'it\\\\'s'"},
         {"name": "a", "type": "INT64", "mode": "REPEATED", "defaultValueExpression": "[1, -2]"}]
        """);

    assertThat(
            insert(
                "'skipInvalidRows':true,",
                "{'json':{}},{'json':{'s':null,'a':[]}},{'json':{'a':null}}"))
        .containsExactly("2 invalid");
    assertRows("[{'s':'it\\u0027s','a':['1','-2']},{'s':null,'a':[]}]");
  }

  @Test
  void listsInPagesAndTruncates() throws IOException {
    fake.createTable(TABLE, json("[{'name':'at','type':'TIMESTAMP','mode':'REPEATED'}]"));
    insert("", "{'json':{'at':[1.5]}},{'json':{}}");
    Bigquery.Tabledata.List list =
        client.tabledata().list("p", "d", "t").setFormatOptionsUseInt64Timestamp(true);

    TableDataList first = list.setMaxResults(1L).execute();
    assertThat(GsonFactory.getDefaultInstance().toString(first.getRows()))
        .isEqualTo(json("[{'f':[{'v':[{'v':'1500000'}]}]}]"));
    assertThat(list.setPageToken(first.getPageToken()).execute().getPageToken()).isNull();

    QueryRequest truncate =
        new QueryRequest().setQuery("TRUNCATE TABLE `p.d.t`").setUseLegacySql(false);
    assertThat(client.jobs().query("p", truncate).execute().getJobComplete()).isTrue();
    assertThat(client.tables().get("p", "d", "t").execute().getNumRows()).isZero();
    assertThat(fake.truncations(TABLE)).isEqualTo(1);
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  private static String nested(int levels) {
    return "{'name':'r','type':'RECORD','fields':[".repeat(levels) + ID + "]}".repeat(levels);
  }

  private static Table table(String fields) throws IOException {
    String reference = "'tableReference':{'projectId':'p','datasetId':'d','tableId':'t'}";
    return GsonFactory.getDefaultInstance()
        .fromString(json("{" + reference + ",'schema':{'fields':[" + fields + "]}}"), Table.class);
  }

  private void create(String fields) throws IOException {
    client.tables().insert("p", "d", table(fields)).execute();
  }

  private void patch(String fields, String etag) throws IOException {
    Bigquery.Tables.Patch patch = client.tables().patch("p", "d", "t", table(fields));
    patch.getRequestHeaders().setIfMatch(etag);
    patch.execute();
  }

  /** Returns the index and reason of each failed row. */
  private List<String> insert(String options, String rows) throws IOException {
    TableDataInsertAllRequest request =
        GsonFactory.getDefaultInstance()
            .fromString(
                json("{" + options + "'rows':[" + rows + "]}"), TableDataInsertAllRequest.class);
    TableDataInsertAllResponse response =
        client.tabledata().insertAll("p", "d", "t", request).execute();
    return response.getInsertErrors() == null
        ? List.of()
        : response.getInsertErrors().stream()
            .map(row -> row.getIndex() + " " + row.getErrors().get(0).getReason())
            .toList();
  }

  private void assertRows(String expected) {
    JsonNode rows = Json.array().addAll(fake.rows(TABLE));
    assertThat(rows).isEqualTo(Json.parse(json(expected)));
  }

  private static void assertReason(String reason, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            GoogleJsonResponseException.class,
            e -> assertThat(e.getDetails().getErrors().get(0).getReason()).isEqualTo(reason));
  }
}
