package dev.sluice.ingest;

import dev.sluice.io.Project;
import dev.sluice.io.StorageFiles;
import dev.sluice.proto.JsonPlan;
import dev.sluice.proto.PlanSettings;
import dev.sluice.proto.ProtoSchema;
import dev.sluice.proto.WirePlan;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.RowLayout;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import dev.sluice.udf.Udf;
import dev.sluice.udf.UdfProcess;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that turns a message into rows, checked to fit together. It travels to the workers, which
 * compile their own plans from it.
 *
 * @param subscription for the metadata columns
 */
public record Conversion(
    ProtoSchema schema,
    PlanSettings settings,
    RowLayout layout,
    RowEncoding encoding,
    @Nullable Udf udf,
    UnknownFields unknownFields,
    String subscription)
    implements Serializable {

  /** Refuses a message that cannot fit the table. */
  static Conversion of(
      IngestParameters parameters, ProtoSchema schema, TableSchema table, @Nullable Udf udf) {
    RowEncoding encoding = parameters.writeMethod().encoding();
    PlanSettings settings = parameters.planSettings();
    Set<String> reserved = TableShape.reserved(parameters, schema, table);
    RowLayout layout =
        udf == null
            ? WirePlan.layout(schema, settings, table, reserved)
            : JsonPlan.layout(table).reserving(reserved);
    if (udf != null) {
      var unused = new JsonPlan<>(schema, settings, layout, encoding.newWriter());
    }
    return new Conversion(
        schema.withoutComments(),
        settings,
        layout,
        encoding,
        udf,
        parameters.unknownFields,
        parameters.inputSubscription);
  }

  /**
   * The conversion that a job would make, for a command that needs no table but heeds one that is
   * named.
   */
  public static Conversion resolve(
      IngestParameters parameters, StorageFiles files, Supplier<Project> project)
      throws IOException {
    ProtoSchema schema = SchemaFile.read(parameters, files);
    Optional<TableSchema> fromFile = TableShape.fromFile(parameters, files);
    Udf udf = UdfFile.read(parameters, files).orElse(null);
    Optional<TableName> table = parameters.table();
    Optional<TableSchema> existing =
        table.isEmpty() ? Optional.empty() : project.get().tables().schema(table.get());
    return of(parameters, schema, TableShape.wanted(parameters, schema, existing, fromFile), udf);
  }

  /**
   * A converter for one thread. With a UDF this starts Python, and refuses a file that does not
   * load.
   */
  public Converter open() {
    return udf == null
        ? new DirectConverter(this)
        : new UdfConverter(new UdfStages(this), UdfProcess.start(udf));
  }
}
