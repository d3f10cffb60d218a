package dev.sluice.io.gcp;

import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.sluice.io.Batches;
import dev.sluice.io.Destination;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Outages;
import dev.sluice.io.RowSink;
import dev.sluice.io.Upserts;
import dev.sluice.table.BadValueException;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.RowLayout;
import dev.sluice.table.StorageDescriptor;
import dev.sluice.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.beam.sdk.options.PipelineOptions;

/** The Storage Write API's default stream: at least once, with no shuffle. */
final class DefaultStreamSink implements RowSink {
  private static final int MAX_REQUEST_BYTES = 2 << 20;

  /** A row's tag and length in a request. */
  private static final int ROW_FRAMING_BYTES = 5;

  private record Outgoing(Row row, ByteString bytes) {}

  private final TableName table;
  private final SharedWriter writer;
  private final Function<byte[], ByteString> framing;

  DefaultStreamSink(PipelineOptions options, Destination destination, RowLayout layout) {
    this.table = destination.table();
    this.writer = SharedWriter.acquire(options, destination, layout);
    this.framing =
        destination.upserts() == null
            ? UnsafeByteOperations::unsafeWrap
            : asChanges(destination.upserts(), layout);
  }

  private static Function<byte[], ByteString> asChanges(Upserts upserts, RowLayout layout) {
    Function<byte[], Upserts.Change> changeOf =
        RowEncoding.STORAGE_WRITE.newReader(layout).andThen(upserts.reader(layout.schema()));
    return row -> {
      Upserts.Change change = changeOf.apply(row);
      return StorageDescriptor.withChange(row, change.delete(), change.sequence());
    };
  }

  @Override
  public int batchBytes() {
    return MAX_REQUEST_BYTES;
  }

  @Override
  public void write(List<MessageRows> batch, BiConsumer<Row, String> refused) {
    List<Outgoing> rows = new ArrayList<>(batch.size());
    for (Row row : Row.allOf(batch)) {
      try {
        rows.add(new Outgoing(row, framing.apply(row.bytes())));
      } catch (BadValueException e) {
        refused.accept(row, String.valueOf(e.getMessage()));
      }
    }
    for (List<Outgoing> request :
        Batches.split(
            rows,
            Integer.MAX_VALUE,
            MAX_REQUEST_BYTES,
            row -> (long) row.bytes().size() + ROW_FRAMING_BYTES)) {
      List<Outgoing> pending = request;
      while (!pending.isEmpty()) {
        pending = append(pending, refused);
      }
    }
  }

  /** Returns the rows to send again: one bad row keeps the whole request out. */
  private List<Outgoing> append(List<Outgoing> rows, BiConsumer<Row, String> refused) {
    ProtoRows request =
        ProtoRows.newBuilder().addAllSerializedRows(Lists.transform(rows, Outgoing::bytes)).build();
    Map<Integer, String> errors =
        Outages.outlast("append to " + table, () -> writer.append(request));
    List<Outgoing> innocent = new ArrayList<>();
    for (int i = 0; i < rows.size() && !errors.isEmpty(); i++) {
      String error = errors.get(i);
      if (error == null) {
        innocent.add(rows.get(i));
      } else {
        refused.accept(rows.get(i).row(), error);
      }
    }
    return innocent;
  }

  @Override
  public void close() {
    writer.release();
  }
}
