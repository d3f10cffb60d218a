package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One schema's JSON plan beside JsonFormat's parser, on the inferred table. */
final class JsonComparison {
  private static final JsonMapper STRICT_JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** JsonFormat expands such a number in full before it checks the range, and so hangs. */
  private static final Pattern HUGE_EXPONENT = Pattern.compile("[\\d.][eE][-+]?\\d{4}");

  private final ProtoSchema schema;
  private final JsonFormat.Parser parser;
  private final Oracle oracle;
  private final List<Column> columns;
  private final Routes storage;
  private final Routes insertAll;

  JsonComparison(ProtoSchema schema, PlanSettings settings) {
    TableSchema table = SchemaInference.infer(schema, settings);
    this.schema = schema;
    this.parser =
        JsonFormat.parser()
            .usingTypeRegistry(JsonFormat.TypeRegistry.newBuilder().add(schema.message()).build());
    this.oracle = new Oracle(schema, settings.preserveProtoFieldNames());
    this.columns = table.columns();
    this.storage = new Routes(schema, settings, table, RowEncoding.STORAGE_WRITE);
    this.insertAll = new Routes(schema, settings, table, RowEncoding.INSERT_ALL);
  }

  void check(byte[] json) throws IOException {
    String row = storage.udfResult(json);
    assertThat(insertAll.udfResult(json)).isEqualTo(row).doesNotStartWith(Outcome.PARSE);
    if (HUGE_EXPONENT.matcher(new String(json, UTF_8)).find()) {
      return;
    }
    Optional<Message> message = parse(json);
    Optional<JsonNode> respelt = message.flatMap(oracle::toJson);
    if (respelt.isEmpty()) {
      return;
    }
    String wireRow = storage.direct(message.get().toByteArray());
    assertThat(wireRow).startsWith("{");
    JsonNode expected = Oracle.JSON.readTree(wireRow);
    String respeltRow = storage.udfResult(Oracle.JSON.writeValueAsBytes(respelt.get()));
    assertThat(
            respeltRow.startsWith("{")
                && Oracle.sameJson(expected, Oracle.JSON.readTree(respeltRow)))
        .as("%s is %s from %s", respeltRow, wireRow, respelt.get())
        .isTrue();
    // The text as it came may be refused: JsonFormat takes minute 88, and [1] for 1.
    if (row.startsWith("{")) {
      assertThat(sameRecord(columns, Oracle.JSON.readTree(row), expected))
          .as("%s is %s from %s", row, wireRow, new String(json, UTF_8))
          .isTrue();
    }
  }

  private Optional<Message> parse(byte[] json) {
    try {
      // JsonFormat also takes bare words, trailing text and a key that comes twice.
      STRICT_JSON.readTree(json);
      DynamicMessage.Builder message = DynamicMessage.newBuilder(schema.message());
      parser.merge(UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString(), message);
      byte[] wire = message.buildPartial().toByteArray();
      // It shrinks if a map has one key in two spellings, of which the JSON plan keeps both.
      return oracle.parse(wire).filter(settled -> settled.getSerializedSize() >= wire.length);
    } catch (IOException | RuntimeException | Oracle.StatedDifference e) {
      return Optional.empty();
    }
  }

  private static boolean sameRecord(List<Column> columns, JsonNode actual, JsonNode expected) {
    return columns.stream()
        .allMatch(
            column -> sameCell(column, actual.path(column.name()), expected.path(column.name())));
  }

  private static boolean sameCell(Column column, JsonNode actual, JsonNode expected) {
    // These keep the UDF's own spelling, such as an enum's alias.
    if (column.type() == ColumnType.JSON || column.type() == ColumnType.STRING) {
      return true;
    }
    if (actual.isArray()) {
      return actual.size() == expected.size()
          && IntStream.range(0, actual.size())
              .allMatch(i -> sameCell(column, actual.get(i), expected.get(i)));
    }
    if (actual.isObject()) {
      return expected.isObject() && sameRecord(column.fields(), actual, expected);
    }
    // An omitted key is NULL, where the wire has a default.
    if (actual.isNull()) {
      return expected.isNull() || List.of("0", "0.0", "false", "").contains(expected.asText());
    }
    // A float field's digits are kept, where the wire rounds them.
    return actual.equals(expected)
        || (actual.isNumber()
            && expected.isNumber()
            && actual.floatValue() == expected.floatValue());
  }
}
