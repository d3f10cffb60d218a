package dev.sluice.ingest;

import dev.sluice.io.StorageFiles;
import dev.sluice.proto.PlanSettings;
import dev.sluice.proto.ProtoSchema;
import dev.sluice.proto.SchemaInference;
import dev.sluice.table.RowLayout;
import dev.sluice.table.SchemaJson;
import dev.sluice.table.TableSchema;
import java.util.Optional;
import java.util.Set;

/** Works out the columns that a job writes: the table's own, and those that the job is to add. */
final class TableShape {
  private TableShape() {}

  /** The schema in {@code bigQueryTableSchemaPath}, if that is given. */
  static Optional<TableSchema> fromFile(IngestParameters parameters, StorageFiles files) {
    return Optional.of(parameters.bigQueryTableSchemaPath)
        .filter(path -> !path.isEmpty())
        .map(
            path ->
                IngestParameters.read(
                    "bigQueryTableSchemaPath",
                    path,
                    spec -> SchemaJson.parse(files.readOne(spec).content())));
  }

  /** An existing table decides, then a schema file, then the message type. */
  static TableSchema wanted(
      IngestParameters parameters,
      ProtoSchema schema,
      Optional<TableSchema> existing,
      Optional<TableSchema> fromFile) {
    return wanted(parameters, schema, schema, existing, fromFile);
  }

  /** The same, for a running job whose descriptor has changed. */
  static TableSchema wanted(
      IngestParameters parameters,
      ProtoSchema schema,
      ProtoSchema atLaunch,
      Optional<TableSchema> existing,
      Optional<TableSchema> fromFile) {
    PlanSettings settings = parameters.planSettings();
    boolean mayAlter =
        existing.isEmpty()
            || parameters.createDisposition == IngestParameters.CreateDisposition.CREATE_IF_NEEDED;
    TableSchema table =
        existing.or(() -> fromFile).orElseGet(() -> SchemaInference.infer(schema, settings));
    if (parameters.metadataColumns && mayAlter) {
      table = MetadataColumns.addTo(table);
    }
    if (existing.isEmpty() || !parameters.addsColumns()) {
      return table;
    }
    RowLayout layout =
        RowLayout.of(table, column -> true).reserving(reserved(parameters, schema, table));
    return SchemaInference.extend(
        schema,
        settings,
        layout,
        parameters.pythonExternalTextTransformGcsPath.isEmpty() ? null : atLaunch);
  }

  /** The columns that the job fills from a message's metadata. */
  static Set<String> reserved(IngestParameters parameters, ProtoSchema schema, TableSchema table) {
    return parameters.metadataColumns
        ? MetadataColumns.namesIn(table, schema, parameters.planSettings())
        : Set.of();
  }
}
