package dev.sluice.io;

import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A project's tables, as a command sees them. A call that fails throws an IOException. */
public interface Tables {
  /** Takes rows of {@link ValueRowWriter}'s values. */
  @FunctionalInterface
  interface RowConsumer {
    void accept(@Nullable Object[] row) throws IOException;
  }

  /** The table's schema, or empty if there is no such table. */
  Optional<TableSchema> schema(TableName table) throws IOException;

  boolean hasRows(TableName table) throws IOException;

  /** Does nothing if the table has come to exist meanwhile. */
  void create(TableName table, TableSchema schema) throws IOException;

  void truncate(TableName table) throws IOException;

  /** Reads at most {@code limit} rows, in the columns of {@code schema}, which is the table's. */
  void scan(TableName table, TableSchema schema, long limit, RowConsumer rows) throws IOException;
}
