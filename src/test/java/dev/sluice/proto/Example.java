package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.table.Column;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.Schemas;
import dev.sluice.table.TableSchema;
import java.util.List;
import java.util.function.Function;

/** A message type and a table. Each result is checked to be the same in both row encodings. */
record Example(ProtoSchema schema, PlanSettings settings, TableSchema given) {
  /** A proto3 message of these fields, against its inferred table. */
  static Example of(String fields) {
    return file("proto3", "message M { " + fields + " }");
  }

  static Example file(String syntax, String definitions) {
    return new Example(Protos.cached(syntax, definitions), PlanSettings.DEFAULTS, null);
  }

  Example into(String columns) {
    return new Example(schema, settings, Schemas.parse(columns));
  }

  Example into(Column... columns) {
    return new Example(schema, settings, new TableSchema(List.of(columns)));
  }

  Example withProtoNames() {
    return with(new PlanSettings(true, settings.epochFields(), settings.ignoreUnknownValues()));
  }

  Example withEpochFields(String flag) {
    return with(
        new PlanSettings(
            settings.preserveProtoFieldNames(),
            EpochUnit.parseFields(flag),
            settings.ignoreUnknownValues()));
  }

  Example ignoringUnknownValues() {
    return with(new PlanSettings(settings.preserveProtoFieldNames(), settings.epochFields(), true));
  }

  private Example with(PlanSettings changed) {
    return new Example(schema, changed, given);
  }

  TableSchema table() {
    return given != null ? given : SchemaInference.infer(schema, settings);
  }

  String columns() {
    return Schemas.toText(table().columns());
  }

  /**
   * The {@link Outcome} for a message in the text format, which an identity UDF must not change.
   */
  String row(String text) {
    return row(Protos.encode(schema, text));
  }

  String row(byte[] payload) {
    String row = directRow(payload);
    assertThat(
            Outcome.withoutWording(inBothEncodings(routes -> routes.throughIdentityUdf(payload))))
        .as("after an identity UDF")
        .isEqualTo(Outcome.withoutWording(row));
    return row;
  }

  String directRow(byte[] payload) {
    return inBothEncodings(routes -> routes.direct(payload));
  }

  String udfInput(String text) {
    return inBothEncodings(routes -> routes.udfInput(Protos.encode(schema, text)));
  }

  /** The outcome for a UDF's result, in which single quotes stand for double ones. */
  String udfResult(String json) {
    return udfResult(json.replace('\'', '"').getBytes(UTF_8));
  }

  String udfResult(byte[] json) {
    return inBothEncodings(routes -> routes.udfResult(json));
  }

  /** Double quotes in the outcome become single ones, which tests can write plainly. */
  private String inBothEncodings(Function<Routes, String> route) {
    String outcome = route.apply(routes(RowEncoding.STORAGE_WRITE));
    assertThat(route.apply(routes(RowEncoding.INSERT_ALL))).as("for insertAll").isEqualTo(outcome);
    return outcome.replace('"', '\'');
  }

  Routes routes(RowEncoding encoding) {
    return new Routes(schema, settings, table(), encoding);
  }
}
