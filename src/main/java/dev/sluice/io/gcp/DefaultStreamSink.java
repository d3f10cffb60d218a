package dev.sluice.io.gcp;

import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.protobuf.UnsafeByteOperations;
import dev.sluice.io.Batches;
import dev.sluice.io.Destination;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Outages;
import dev.sluice.io.RowSink;
import dev.sluice.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.options.PipelineOptions;

/** The Storage Write API's default stream: at least once, with no shuffle. */
final class DefaultStreamSink implements RowSink {
  private static final int MAX_REQUEST_BYTES = 2 << 20;

  /** A row's tag and length in a request. */
  private static final int ROW_FRAMING_BYTES = 5;

  private final TableName table;
  private final SharedWriter writer;

  DefaultStreamSink(PipelineOptions options, Destination destination) {
    this.table = destination.table();
    this.writer = SharedWriter.acquire(options, destination.table(), destination.layout());
  }

  @Override
  public int batchBytes() {
    return MAX_REQUEST_BYTES;
  }

  @Override
  public void write(List<MessageRows> batch, BiConsumer<Row, String> refused) {
    for (List<Row> request :
        Batches.split(
            Row.allOf(batch),
            Integer.MAX_VALUE,
            MAX_REQUEST_BYTES,
            row -> row.bytes().length + ROW_FRAMING_BYTES)) {
      List<Row> pending = request;
      while (!pending.isEmpty()) {
        pending = append(pending, refused);
      }
    }
  }

  /** Returns the rows to send again: one bad row keeps the whole request out. */
  private List<Row> append(List<Row> rows, BiConsumer<Row, String> refused) {
    ProtoRows.Builder builder = ProtoRows.newBuilder();
    rows.forEach(row -> builder.addSerializedRows(UnsafeByteOperations.unsafeWrap(row.bytes())));
    ProtoRows request = builder.build();
    Map<Integer, String> errors =
        Outages.outlast("append to " + table, () -> writer.append(request));
    List<Row> innocent = new ArrayList<>();
    for (int i = 0; i < rows.size() && !errors.isEmpty(); i++) {
      String error = errors.get(i);
      if (error == null) {
        innocent.add(rows.get(i));
      } else {
        refused.accept(rows.get(i), error);
      }
    }
    return innocent;
  }

  @Override
  public void close() {
    writer.release();
  }
}
