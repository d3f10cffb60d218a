package dev.sluice.io.gcp;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.cloud.bigquery.storage.v1.StreamWriter;
import dev.sluice.io.Upserts;
import dev.sluice.table.RowLayout;
import dev.sluice.table.StorageDescriptor;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens Storage Write connections for rows of a layout. */
final class StreamWriters {
  private StreamWriters() {}

  static StreamWriter open(
      BigQueryWriteClient client, String stream, RowLayout layout, @Nullable Upserts upserts)
      throws IOException {
    Map<String, MissingValueInterpretation> defaults = new HashMap<>();
    layout
        .takingDefaults()
        .forEach(column -> defaults.put(column, MissingValueInterpretation.DEFAULT_VALUE));
    return StreamWriter.newBuilder(stream, client)
        .setWriterSchema(
            ProtoSchema.newBuilder()
                .setProtoDescriptor(
                    upserts == null
                        ? StorageDescriptor.of(layout.schema())
                        : StorageDescriptor.ofChanges(
                            layout.schema(), !upserts.sequence().isEmpty()))
                .build())
        .setMissingValueInterpretationMap(defaults)
        .setTraceId("sluice:1")
        .build();
  }
}
