package dev.sluice.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.table.OutputJson;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.RowLayout;
import dev.sluice.table.TableName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;

/**
 * A table, and how a job writes to it.
 *
 * @param source names where the messages come from, as their ids are unique only there
 * @param streams for exactly-once: the number of write streams, or 0 to let the runner choose
 * @param commitIntervalSec for exactly-once
 */
public record Destination(
    TableName table,
    RowLayout layout,
    WriteMethod method,
    String source,
    int streams,
    int commitIntervalSec)
    implements Serializable {

  /** The dead letter of a row that the table refused. */
  public DeadLetter refusal(Message original, int rowNumber, byte[] row, String reason) {
    return DeadLetter.of(original, Stage.WRITE, reason)
        .forRow(rowNumber)
        .withJson(() -> toJson(row));
  }

  private byte[] toJson(byte[] row) {
    if (method.encoding() == RowEncoding.INSERT_ALL) {
      return row;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = new JsonFactory().createGenerator(bytes)) {
      OutputJson.writeRow(
          layout.schema().columns(), method.encoding().newReader(layout).apply(row), json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
