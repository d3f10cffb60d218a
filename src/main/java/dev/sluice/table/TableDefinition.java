package dev.sluice.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.table.TableOptions.Partitioning;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/** A table's schema and options, and their form in BigQuery's table resource. */
public record TableDefinition(TableSchema schema, TableOptions options) implements Serializable {

  public static TableDefinition of(TableSchema schema) {
    return new TableDefinition(schema, TableOptions.NONE);
  }

  public static TableDefinition fromResource(JsonNode table) {
    JsonNode time = table.path("timePartitioning");
    Partitioning partitioning =
        time.isObject()
            ? new Partitioning(
                TableOptions.Period.valueOf(time.path("type").asText("DAY")),
                time.path("field").asText(""),
                Duration.ofMillis(time.path("expirationMs").asLong()))
            : null;
    return new TableDefinition(
        SchemaJson.parse(table.path("schema").toString().getBytes(UTF_8)),
        new TableOptions(
            partitioning,
            names(table.at("/clustering/fields")),
            names(table.at("/tableConstraints/primaryKey/columns"))));
  }

  private static ImmutableList<String> names(JsonNode array) {
    return ImmutableList.copyOf(Iterables.transform(array, JsonNode::asText));
  }

  public ObjectNode toResource() {
    ObjectNode table = JsonNodeFactory.instance.objectNode();
    table.putObject("schema").set("fields", SchemaJson.toJson(schema));
    Partitioning partitioning = options.partitioning();
    if (partitioning != null) {
      ObjectNode time =
          table.putObject("timePartitioning").put("type", partitioning.period().name());
      if (!partitioning.column().isEmpty()) {
        time.put("field", partitioning.column());
      }
      if (!partitioning.expiration().isZero()) {
        time.put("expirationMs", Long.toString(partitioning.expiration().toMillis()));
      }
    }
    if (!options.clustering().isEmpty()) {
      options.clustering().forEach(table.putObject("clustering").putArray("fields")::add);
    }
    if (!options.primaryKey().isEmpty()) {
      options
          .primaryKey()
          .forEach(
              table.putObject("tableConstraints").putObject("primaryKey").putArray("columns")::add);
    }
    return table;
  }

  /**
   * Appends to a table resource the columns of {@code wanted} that it lacks, nested ones too, and
   * returns whether there were any. It works on the resource so as to keep what Sluice does not
   * read.
   */
  public static boolean addMissingColumns(JsonNode table, TableSchema wanted) {
    return addMissing((ArrayNode) table.at("/schema/fields"), SchemaJson.toJson(wanted));
  }

  private static boolean addMissing(ArrayNode columns, JsonNode wanted) {
    Map<String, JsonNode> present =
        Maps.uniqueIndex(columns, column -> Column.fold(column.path("name").asText()));
    boolean added = false;
    for (JsonNode column : wanted) {
      JsonNode twin = present.get(Column.fold(column.path("name").asText()));
      if (twin == null) {
        columns.add(column);
        added = true;
      } else if (twin.path("fields") instanceof ArrayNode fields) {
        added |= addMissing(fields, column.path("fields"));
      }
    }
    return added;
  }
}
