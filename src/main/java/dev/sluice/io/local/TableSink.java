package dev.sluice.io.local;

import dev.sluice.io.Destination;
import dev.sluice.io.Message;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Outages;
import dev.sluice.io.RowSink;
import dev.sluice.table.ColumnDefaults;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Stands in for BigQuery: decodes what the write method would have sent, and stores it. */
final class TableSink implements RowSink {
  /** Opening and closing the file takes about as long as appending several thousand rows. */
  private static final int BATCH_BYTES = 32 << 20;

  private final TableFile table;
  private final Destination destination;
  private final Function<byte[], @Nullable Object[]> decoder;
  private final ColumnDefaults defaults;

  TableSink(TableFile table, Destination destination) {
    this.table = table;
    this.destination = destination;
    this.decoder = destination.method().encoding().newReader(destination.layout());
    this.defaults = new ColumnDefaults(destination.layout());
  }

  @Override
  public int batchBytes() {
    return BATCH_BYTES;
  }

  /** Refuses nothing: the plans have already held each value to BigQuery's rules. */
  @Override
  public void write(List<MessageRows> batch, BiConsumer<Row, String> refused) {
    Outages.outlast(
        "write to " + destination.table(),
        () -> table.write(connection -> append(batch, connection)));
  }

  private boolean append(List<MessageRows> batch, DuckDBConnection connection) throws SQLException {
    WrittenMessages written = WrittenMessages.load(connection);
    try (DuckDBAppender appender = connection.createAppender("main", destination.table().table())) {
      for (MessageRows message : batch) {
        Message.Position position = message.original().position();
        if (position == null || written.add(position)) {
          for (byte[] encoded : message.rows()) {
            @Nullable Object[] row = decoder.apply(encoded);
            defaults.fill(row);
            DuckTypes.appendRow(destination.layout().schema().columns(), row, appender);
          }
        }
      }
      appender.flush();
    }
    written.save(connection);
    return true;
  }
}
