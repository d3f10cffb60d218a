package dev.sluice.io.gcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpRequest;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.TableDataInsertAllRequest;
import com.google.api.services.bigquery.model.TableDataInsertAllResponse;
import com.google.api.services.bigquery.model.TableDataInsertAllResponse.InsertErrors;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.sluice.io.Batches;
import dev.sluice.io.Destination;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Outages;
import dev.sluice.io.RowSink;
import dev.sluice.table.ByteSink;
import dev.sluice.table.JsonText;
import dev.sluice.table.TableName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.zip.Deflater;
import org.apache.beam.sdk.io.gcp.bigquery.InsertRetryPolicy;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/**
 * Streaming inserts. The rows are already JSON, so a request is only their bytes joined, where
 * Beam's sink would parse and print each one again.
 */
final class InsertAllSink implements RowSink {
  private static final int MAX_REQUEST_ROWS = 500;
  private static final int MAX_REQUEST_BYTES = 2 << 20;
  private static final byte[] HEAD = "{\"skipInvalidRows\":true,\"rows\":[".getBytes(US_ASCII);
  private static final byte[] BEFORE_ID = "{\"insertId\":".getBytes(US_ASCII);
  private static final byte[] BEFORE_ROW = ",\"json\":".getBytes(US_ASCII);
  private static final int MAX_PLAIN_ID_LENGTH = 64;

  private final Bigquery bigQuery;
  private final TableName table;
  private final GenericUrl url;
  private final String idPrefix;
  private final ByteSink body = JsonText.newScratch();
  private final GzipParameters gzip = new GzipParameters();

  InsertAllSink(Bigquery bigQuery, Destination destination) throws IOException {
    this.bigQuery = bigQuery;
    this.table = destination.table();
    this.url =
        bigQuery
            .tabledata()
            .insertAll(
                table.project(), table.dataset(), table.table(), new TableDataInsertAllRequest())
            .setPrettyPrint(false)
            .buildHttpRequestUrl();
    this.idPrefix = Hashing.farmHashFingerprint64().hashString(destination.source(), UTF_8) + "-";
    gzip.setCompressionLevel(Deflater.BEST_SPEED);
    gzip.setBufferSize(1 << 16);
  }

  @Override
  public int batchBytes() {
    return MAX_REQUEST_BYTES;
  }

  @Override
  public void write(List<MessageRows> batch, BiConsumer<Row, String> refused) {
    for (List<Row> request :
        Batches.split(
            Row.allOf(batch), MAX_REQUEST_ROWS, MAX_REQUEST_BYTES, row -> row.bytes().length)) {
      List<Row> pending = new ArrayList<>(request);
      Outages.outlast("insert into " + table, () -> insert(pending, refused));
    }
  }

  /** Leaves in {@code pending} the rows to send again, and throws if there are any. */
  private boolean insert(List<Row> pending, BiConsumer<Row, String> refused) throws IOException {
    List<InsertErrors> failures = requireNonNullElse(send(pending).getInsertErrors(), List.of());
    List<Row> again = new ArrayList<>();
    String reason = "";
    for (InsertErrors failure : failures) {
      Row row = pending.get(Math.toIntExact(failure.getIndex()));
      List<ErrorProto> errors = requireNonNullElse(failure.getErrors(), List.of());
      // Rows hold only the table's own columns, so this is a new column that is not yet visible.
      Optional<ErrorProto> missingColumn =
          errors.stream()
              .filter(error -> Strings.nullToEmpty(error.getMessage()).startsWith("no such field"))
              .findFirst();
      if (missingColumn.isPresent()
          || InsertRetryPolicy.retryTransientErrors()
              .shouldRetry(new InsertRetryPolicy.Context(failure))) {
        again.add(row);
        reason =
            missingColumn
                .map(ErrorProto::getMessage)
                .orElse(errors.stream().map(ErrorProto::getReason).collect(joining(", ")));
      } else {
        refused.accept(row, errors.stream().map(InsertAllSink::describe).collect(joining("; ")));
      }
    }
    pending.clear();
    pending.addAll(again);
    if (!again.isEmpty()) {
      throw new IOException("BigQuery put off " + again.size() + " rows (" + reason + ")");
    }
    return true;
  }

  private static String describe(ErrorProto error) {
    String cause =
        Strings.isNullOrEmpty(error.getMessage()) ? error.getReason() : error.getMessage();
    return Strings.isNullOrEmpty(error.getLocation()) ? cause : error.getLocation() + ": " + cause;
  }

  private TableDataInsertAllResponse send(List<Row> rows) throws IOException {
    HttpRequest request =
        bigQuery
            .getRequestFactory()
            .buildPostRequest(url, new ByteArrayContent("application/json", compressedBody(rows)));
    request.getHeaders().setContentEncoding("gzip");
    try {
      return GoogleClients.execute(request).parseAs(TableDataInsertAllResponse.class);
    } catch (GoogleJsonResponseException e) {
      throw new GoogleClients.ServiceException(e);
    }
  }

  private byte[] compressedBody(List<Row> rows) throws IOException {
    body.clear();
    body.put(HEAD);
    for (Row row : rows) {
      body.put(BEFORE_ID);
      JsonText.putString(body, insertId(row));
      body.put(BEFORE_ROW);
      body.put(row.bytes());
      body.put('}');
      body.put(',');
    }
    body.closeJson(']');
    body.put('}');
    ByteArrayOutputStream compressed = new ByteArrayOutputStream(body.size() / 4);
    try (OutputStream out = new GzipCompressorOutputStream(compressed, gzip)) {
      out.write(body.array(), 0, body.size());
    }
    return compressed.toByteArray();
  }

  /**
   * The same for each retry and redelivery of a row, so that BigQuery can drop the repeat. Beam
   * needs a shuffle to get that from its random ids.
   */
  private String insertId(Row row) {
    String id = row.message().original().id();
    if (id.length() > MAX_PLAIN_ID_LENGTH) {
      id = Hashing.sha256().hashString(id, UTF_8).toString();
    }
    return idPrefix + (id.isEmpty() ? UUID.randomUUID() : id) + "-" + row.index();
  }
}
