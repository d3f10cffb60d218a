package dev.sluice.proto;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.table.JsonReaders;
import dev.sluice.table.JsonText;
import dev.sluice.table.JsonValueReader;
import dev.sluice.table.RowLayout;
import dev.sluice.table.RowWriter;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * The conversion of a UDF's result to rows, compiled once and run on one thread. A value is read as
 * proto3 JSON where a field feeds its column, and otherwise as BigQuery reads JSON.
 *
 * @param <R> a row
 */
public final class JsonPlan<R> {
  private final JsonValueReader fields;
  private final RowWriter<R> out;

  /** Refuses a table that cannot hold the message, whatever the UDF does. */
  public JsonPlan(ProtoSchema schema, PlanSettings settings, RowLayout layout, RowWriter<R> out) {
    MessageTypes types = new MessageTypes(schema, settings);
    this.fields =
        new ProtoJsonReaders(types).fields(Binder.bind(types, layout.newPayloadSlots(), true));
    this.out = out;
  }

  /** The layout in which a UDF's rows are written: it may omit any key. */
  public static RowLayout layout(TableSchema table) {
    return RowLayout.of(table, column -> true);
  }

  /**
   * Converts the text's one object, or each of its array of objects. A null is no row.
   *
   * @throws IOException if the text is not such JSON
   * @throws BadValueException if a value does not fit its column
   */
  public void convert(byte[] json, Consumer<R> rows) throws IOException {
    JsonText.parse(
        json,
        0,
        json.length,
        in -> {
          if (in.currentToken() != JsonToken.START_ARRAY) {
            convertRow(in, rows);
            return;
          }
          while (in.nextToken() != JsonToken.END_ARRAY) {
            convertRow(in, rows);
          }
        });
  }

  private void convertRow(JsonParser in, Consumer<R> rows) throws IOException {
    if (in.currentToken() == JsonToken.START_OBJECT) {
      out.beginRow();
      fields.read(in, out);
      rows.accept(out.endRow());
    } else if (in.currentToken() != JsonToken.VALUE_NULL) {
      throw new IOException("a row must be an object, not " + JsonReaders.describe(in));
    }
  }
}
