package dev.sluice.io.gcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.QueryRequest;
import com.google.api.services.bigquery.model.QueryResponse;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableReference;
import dev.sluice.io.Tables;
import dev.sluice.table.RefusedException;
import dev.sluice.table.RowLayout;
import dev.sluice.table.SchemaJson;
import dev.sluice.table.Slot;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import dev.sluice.table.ValueRowWriter;
import dev.sluice.table.Values;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** BigQuery's tables, over its REST API. */
final class CloudTables implements Tables {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final long PAGE_ROWS = 5000;

  private final Bigquery bigQuery;

  CloudTables(Bigquery bigQuery) {
    this.bigQuery = bigQuery;
  }

  @Override
  public Optional<TableSchema> schema(TableName table) throws IOException {
    Optional<Table> found =
        GoogleClients.find(
            () -> bigQuery.tables().get(table.project(), table.dataset(), table.table()).execute());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    if (found.get().getSchema() == null || found.get().getSchema().getFields() == null) {
      throw new RefusedException(
          table
              + " has no columns; give it some with `bq update`, or delete it so that Sluice can"
              + " create it");
    }
    return Optional.of(
        SchemaJson.parse(bigQuery.getJsonFactory().toByteArray(found.get().getSchema())));
  }

  /** The table's own row count leaves out rows that were streamed lately, so this asks for one. */
  @Override
  public boolean hasRows(TableName table) throws IOException {
    return !page(table, 1, null).path("rows").isEmpty();
  }

  @Override
  public void create(TableName table, TableSchema schema) throws IOException {
    Table resource =
        new Table()
            .setTableReference(
                new TableReference()
                    .setProjectId(table.project())
                    .setDatasetId(table.dataset())
                    .setTableId(table.table()))
            .setSchema(
                bigQuery
                    .getJsonFactory()
                    .fromString(
                        JSON.createObjectNode().set("fields", SchemaJson.toJson(schema)).toString(),
                        com.google.api.services.bigquery.model.TableSchema.class));
    try {
      GoogleClients.call(
          () -> bigQuery.tables().insert(table.project(), table.dataset(), resource).execute());
    } catch (GoogleClients.ServiceException e) {
      if (e.status != 409) {
        throw e;
      }
    }
  }

  @Override
  public void truncate(TableName table) throws IOException {
    // A table name cannot hold a backtick. The request id makes a repeated call the same query.
    QueryRequest query =
        new QueryRequest()
            .setQuery(
                "TRUNCATE TABLE `%s.%s.%s`"
                    .formatted(table.project(), table.dataset(), table.table()))
            .setUseLegacySql(false)
            .setRequestId(UUID.randomUUID().toString());
    QueryResponse response =
        GoogleClients.call(() -> bigQuery.jobs().query(table.project(), query).execute());
    JobReference job = response.getJobReference();
    for (boolean done = response.getJobComplete(); !done; ) {
      done =
          GoogleClients.call(
                  () ->
                      bigQuery
                          .jobs()
                          .getQueryResults(job.getProjectId(), job.getJobId())
                          .setLocation(job.getLocation())
                          .execute())
              .getJobComplete();
    }
  }

  @Override
  public void scan(TableName table, TableSchema schema, long limit, RowConsumer rows)
      throws IOException {
    List<Slot> slots = RowLayout.of(schema, column -> false).newSlots();
    ValueRowWriter values = new ValueRowWriter(slots);
    String token = null;
    long left = limit;
    do {
      JsonNode page = page(table, Math.min(left, PAGE_ROWS), token);
      for (JsonNode row : page.path("rows")) {
        values.beginRow();
        readCells(slots, row, values);
        rows.accept(values.endRow());
        left--;
      }
      token = page.path("pageToken").asText(null);
    } while (token != null && left > 0);
  }

  private JsonNode page(TableName table, long rows, @Nullable String token) throws IOException {
    return GoogleClients.call(
        () -> {
          try (InputStream in =
              bigQuery
                  .tabledata()
                  .list(table.project(), table.dataset(), table.table())
                  .setMaxResults(rows)
                  .setPageToken(token)
                  .set("formatOptions.useInt64Timestamp", true)
                  .executeUnparsed()
                  .getContent()) {
            return JSON.readTree(in);
          }
        });
  }

  /** A row is {@code {"f": [{"v": VALUE}, ...]}}, with every scalar as text. */
  private static void readCells(List<Slot> slots, JsonNode record, ValueRowWriter out) {
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      JsonNode cell = record.path("f").path(i);
      for (JsonNode element : slot.repeated() ? cell.path("v") : List.of(cell)) {
        JsonNode value = element.path("v");
        if (value.isObject()) {
          int mark = out.beginRecord(slot);
          readCells(slot.children(), value, out);
          out.endRecord(slot, mark);
        } else if (value.isTextual()) {
          readText(slot, value.asText(), out);
        }
      }
    }
  }

  private static void readText(Slot slot, String text, ValueRowWriter out) {
    switch (slot.type()) {
      case TIMESTAMP -> out.writeTimestamp(slot, Long.parseLong(text));
      case RANGE, INTERVAL, GEOGRAPHY, JSON -> {
        byte[] utf8 = text.getBytes(UTF_8);
        out.writeText(slot, utf8, 0, utf8.length);
      }
      default -> Values.putText(slot, text, out);
    }
  }
}
