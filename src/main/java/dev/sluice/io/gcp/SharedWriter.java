package dev.sluice.io.gcp;

import com.google.api.gax.rpc.ApiException;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import dev.sluice.io.Destination;
import dev.sluice.table.RowLayout;
import dev.sluice.table.TableName;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a table's default stream, shared by a job's threads on a worker. Dataflow runs
 * hundreds of them, and BigQuery rations connections.
 */
final class SharedWriter {
  private record Key(long job, Destination destination, RowLayout layout) {}

  private static final Map<Key, SharedWriter> OPEN = new HashMap<>();

  private final Key key;
  private final PipelineOptions options;
  private int users;
  private @Nullable BigQueryWriteClient client;
  private @Nullable StreamWriter writer;

  private SharedWriter(Key key, PipelineOptions options) {
    this.key = key;
    this.options = options;
  }

  /** Each call needs a {@link #release}. */
  static SharedWriter acquire(PipelineOptions options, Destination destination, RowLayout layout) {
    synchronized (OPEN) {
      SharedWriter shared =
          OPEN.computeIfAbsent(
              new Key(options.getOptionsId(), destination, layout),
              key -> new SharedWriter(key, options));
      shared.users++;
      return shared;
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--users > 0) {
        return;
      }
      OPEN.remove(key);
    }
    disconnect();
  }

  /** Returns the reason for each refused row, by index. If there is one, nothing was appended. */
  Map<Integer, String> append(ProtoRows rows) throws IOException, InterruptedException {
    StreamWriter used = connect();
    try {
      used.append(rows).get();
      return Map.of();
    } catch (ExecutionException | StatusRuntimeException | ApiException e) {
      if (e.getCause() instanceof Exceptions.AppendSerializationError rowErrors
          && !rowErrors.getRowIndexToErrorMessage().isEmpty()) {
        return rowErrors.getRowIndexToErrorMessage();
      }
      discard(used);
      throw new IOException(e);
    }
  }

  private synchronized StreamWriter connect() throws IOException {
    if (client == null) {
      client = GoogleClients.storageWrite(options);
    }
    if (writer == null) {
      TableName table = key.destination().table();
      writer =
          StreamWriters.open(
              client,
              "projects/%s/datasets/%s/tables/%s/streams/_default"
                  .formatted(table.project(), table.dataset(), table.table()),
              key.layout(),
              key.destination().upserts());
    }
    return writer;
  }

  /** Most errors leave a writer dead for good. Another thread may have replaced it already. */
  @SuppressWarnings("ReferenceEquality")
  private synchronized void discard(StreamWriter failed) {
    if (writer == failed) {
      writer = null;
      failed.close();
    }
  }

  private synchronized void disconnect() {
    if (writer != null) {
      writer.close();
    }
    if (client != null) {
      client.close();
    }
  }
}
