package dev.sluice.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.ingest.IngestParameters.UdfTransport;
import dev.sluice.io.Project;
import dev.sluice.io.StorageFiles;
import dev.sluice.proto.JsonPlan;
import dev.sluice.proto.PlanSettings;
import dev.sluice.proto.ProtoSchema;
import dev.sluice.proto.SchemaInference;
import dev.sluice.proto.WirePlan;
import dev.sluice.table.RefusedException;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.RowLayout;
import dev.sluice.table.SchemaJson;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import dev.sluice.udf.Udf;
import dev.sluice.udf.UdfProcess;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that turns a message into rows, resolved from the parameters and checked. It travels to the
 * workers, which compile their own plans from it.
 */
public record Conversion(
    ProtoSchema schema,
    PlanSettings settings,
    RowLayout layout,
    RowEncoding encoding,
    @Nullable Udf udf,
    UdfTransport udfTransport,
    UnknownFields unknownFields)
    implements Serializable {

  /**
   * Reads the files that the parameters name, and refuses a message that cannot fit the table.
   *
   * @param existing the destination's schema, if the table exists
   */
  static Conversion resolve(
      IngestParameters parameters, StorageFiles files, Optional<TableSchema> existing) {
    RowEncoding encoding = parameters.writeMethod().encoding();
    PlanSettings settings = parameters.planSettings();
    String messageName =
        IngestParameters.read("fullMessageName", parameters.fullMessageName, name -> name);
    ProtoSchema schema =
        IngestParameters.read(
            "protoSchemaPath",
            parameters.messageSchemaPath(),
            path -> {
              StorageFiles.Found file = files.readOne(path);
              return ProtoSchema.load(file.path(), file.content(), files, messageName);
            });
    Optional<TableSchema> fromFile =
        Optional.of(parameters.bigQueryTableSchemaPath)
            .filter(path -> !path.isEmpty())
            .map(
                path ->
                    IngestParameters.read(
                        "bigQueryTableSchemaPath",
                        path,
                        spec -> SchemaJson.parse(files.readOne(spec).content())));
    TableSchema table =
        existing.or(() -> fromFile).orElseGet(() -> SchemaInference.infer(schema, settings));
    Udf udf = readUdf(parameters, files);
    RowLayout layout =
        udf == null ? WirePlan.layout(schema, settings, table) : JsonPlan.layout(table);
    Conversion conversion =
        new Conversion(
            schema.withoutComments(),
            settings,
            layout,
            encoding,
            udf,
            parameters.udfTransport,
            parameters.unknownFields);
    if (udf != null) {
      var unused = new JsonPlan<>(schema, settings, layout, encoding.newWriter());
    }
    return conversion;
  }

  /** As {@link #resolve}, for a command that needs no table but heeds one that is named. */
  public static Conversion resolve(
      IngestParameters parameters, StorageFiles files, Supplier<Project> project)
      throws IOException {
    Optional<TableName> table = parameters.table();
    return resolve(
        parameters,
        files,
        table.isEmpty() ? Optional.empty() : project.get().tables().schema(table.get()));
  }

  private static @Nullable Udf readUdf(IngestParameters parameters, StorageFiles files) {
    String path = parameters.pythonExternalTextTransformGcsPath;
    String requirements = parameters.udfRequirements;
    if (path.isEmpty()) {
      if (!requirements.isEmpty()) {
        throw new RefusedException(
            "--udfRequirements names the packages of a UDF, and there is none; add"
                + " --pythonExternalTextTransformGcsPath, or drop it");
      }
      return null;
    }
    String function = parameters.pythonExternalTextTransformFunctionName;
    if (function.isEmpty()) {
      throw new RefusedException(
          "--pythonExternalTextTransformGcsPath needs --pythonExternalTextTransformFunctionName, to"
              + " say which function to call");
    }
    return new Udf(
        path.substring(path.lastIndexOf('/') + 1),
        readText("pythonExternalTextTransformGcsPath", path, files),
        function,
        parameters.udfTimeoutSec,
        requirements.isEmpty() ? "" : readText("udfRequirements", requirements, files));
  }

  private static String readText(String parameter, String path, StorageFiles files) {
    return IngestParameters.read(
        parameter,
        path,
        spec -> {
          try {
            return UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(files.readOne(spec).content()))
                .toString();
          } catch (CharacterCodingException e) {
            throw new RefusedException("it is not UTF-8 text; save it as UTF-8", e);
          }
        });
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
