package dev.sluice.io;

import dev.sluice.table.RowLayout;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.options.PipelineOptions;

/** Writes batches of rows of one layout to one table, on one thread. */
public interface RowSink extends AutoCloseable {
  /** One of a message's rows. */
  record Row(MessageRows message, int index) {
    public byte[] bytes() {
      return message.rows().get(index);
    }

    public static List<Row> allOf(List<MessageRows> batch) {
      List<Row> rows = new ArrayList<>(batch.size());
      for (MessageRows message : batch) {
        for (int i = 0; i < message.rows().size(); i++) {
          rows.add(new Row(message, i));
        }
      }
      return rows;
    }
  }

  /** Opens a sink on a worker. */
  interface Opener extends Serializable {
    RowSink open(PipelineOptions options, RowLayout layout) throws IOException;
  }

  /** How many bytes of rows and messages are worth gathering for one {@link #write}. */
  int batchBytes();

  /**
   * Returns once each row is stored or has been handed to {@code refused} with the reason. It waits
   * out an outage.
   */
  void write(List<MessageRows> batch, BiConsumer<Row, String> refused);

  @Override
  default void close() {}
}
