package dev.sluice.io.gcp;

import com.google.api.core.ApiFuture;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsResponse;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.Int64Value;
import dev.sluice.table.RowLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryOptions;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryServicesImpl;
import org.jspecify.annotations.Nullable;

/**
 * The Storage Write API as Beam's sink calls it, with each {@link RowEnvelope} opened on the way.
 */
final class UnwrappingServices extends BigQueryServicesImpl {
  private static final long serialVersionUID = 1L;

  private final RowLayout layout;

  UnwrappingServices(RowLayout layout) {
    this.layout = layout;
  }

  @Override
  public WriteStreamService getWriteStreamService(BigQueryOptions options) {
    try {
      return new Streams(GoogleClients.storageWrite(options), layout);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Streams(BigQueryWriteClient client, RowLayout layout)
      implements WriteStreamService {
    @Override
    public WriteStream createWriteStream(String table, WriteStream.Type type) {
      return client.createWriteStream(table, WriteStream.newBuilder().setType(type).build());
    }

    /** Null keeps Beam to the envelope's schema. */
    @Override
    public @Nullable TableSchema getWriteStreamSchema(String stream) {
      return null;
    }

    @Override
    public StreamAppendClient getStreamAppendClient(
        String stream, DescriptorProto envelope, boolean pooled, MissingValueInterpretation missing)
        throws IOException {
      return new Appender(StreamWriters.open(client, stream, layout, null));
    }

    @Override
    public ApiFuture<FlushRowsResponse> flush(String stream, long offset) {
      return client
          .flushRowsCallable()
          .futureCall(
              FlushRowsRequest.newBuilder()
                  .setWriteStream(stream)
                  .setOffset(Int64Value.of(offset))
                  .build());
    }

    @Override
    public ApiFuture<FinalizeWriteStreamResponse> finalizeWriteStream(String stream) {
      return client
          .finalizeWriteStreamCallable()
          .futureCall(FinalizeWriteStreamRequest.newBuilder().setName(stream).build());
    }

    @Override
    public ApiFuture<BatchCommitWriteStreamsResponse> commitWriteStreams(
        String table, Iterable<String> streams) {
      return client
          .batchCommitWriteStreamsCallable()
          .futureCall(
              BatchCommitWriteStreamsRequest.newBuilder()
                  .setParent(table)
                  .addAllWriteStreams(streams)
                  .build());
    }

    @Override
    public void close() {
      client.close();
    }
  }

  /** Closing counts as dropping the first pin, so the writer lives until its last user is done. */
  private static final class Appender implements StreamAppendClient {
    private final StreamWriter writer;
    private final AtomicInteger pins = new AtomicInteger(1);

    Appender(StreamWriter writer) {
      this.writer = writer;
    }

    @Override
    public ApiFuture<AppendRowsResponse> appendRows(long offset, ProtoRows envelopes)
        throws IOException {
      ProtoRows.Builder rows = ProtoRows.newBuilder();
      for (ByteString envelope : envelopes.getSerializedRowsList()) {
        rows.addSerializedRows(RowEnvelope.rowOf(envelope));
      }
      return writer.append(rows.build(), offset);
    }

    @Override
    public @Nullable TableSchema getUpdatedSchema() {
      return null;
    }

    @Override
    public long getInflightWaitSeconds() {
      return writer.getInflightWaitSeconds();
    }

    @Override
    public void pin() {
      pins.incrementAndGet();
    }

    @Override
    public void unpin() {
      if (pins.decrementAndGet() == 0) {
        writer.close();
      }
    }

    @Override
    public void close() {
      unpin();
    }
  }
}
