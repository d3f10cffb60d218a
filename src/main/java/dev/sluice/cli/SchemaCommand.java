package dev.sluice.cli;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.ingest.Conversion;
import dev.sluice.ingest.IngestParameters;
import dev.sluice.table.SchemaJson;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "schema",
    description = "Print the table's schema as JSON, as `bq mk --schema` takes it.")
final class SchemaCommand extends SluiceCommand {
  @Mixin IngestParameters parameters;

  SchemaCommand(Console console) {
    super(console);
  }

  @Override
  void run() throws IOException {
    TableSchema schema = Conversion.resolve(parameters, files(), this::project).layout().schema();
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    console.print(new ObjectMapper().writer(layout).writeValueAsString(SchemaJson.toJson(schema)));
  }
}
