package dev.sluice.ingest;

import dev.sluice.ingest.IngestParameters.CreateDisposition;
import dev.sluice.ingest.IngestParameters.WriteDisposition;
import dev.sluice.io.Tables;
import dev.sluice.table.RefusedException;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;

/** What a launch does to the table, once and after all its checks: never a worker. */
enum TablePreparation {
  NONE,
  CREATE,
  TRUNCATE;

  /**
   * @param resuming the job takes over from an earlier one, so the table's rows are its own
   */
  static TablePreparation decide(
      IngestParameters parameters, Tables tables, TableName table, boolean exists, boolean resuming)
      throws IOException {
    if (!exists) {
      if (parameters.createDisposition == CreateDisposition.CREATE_NEVER) {
        throw new RefusedException(
            table
                + " does not exist, and --createDisposition is CREATE_NEVER; create the table, or"
                + " use CREATE_IF_NEEDED");
      }
      return CREATE;
    }
    if (parameters.writeDisposition == WriteDisposition.WRITE_APPEND
        || resuming
        || !tables.hasRows(table)) {
      return NONE;
    }
    if (parameters.writeDisposition == WriteDisposition.WRITE_EMPTY) {
      throw new RefusedException(
          table
              + " has rows, and --writeDisposition is WRITE_EMPTY; empty the table, or use"
              + " WRITE_APPEND");
    }
    if (!parameters.confirmTruncate) {
      throw new RefusedException(
          "--writeDisposition=WRITE_TRUNCATE would delete the rows of "
              + table
              + ", which Google's template keeps; add --confirmTruncate=true to delete them, or use"
              + " WRITE_APPEND to keep them");
    }
    return TRUNCATE;
  }

  void apply(Tables tables, TableName table, TableSchema schema) throws IOException {
    switch (this) {
      case NONE -> {}
      case CREATE -> tables.create(table, schema);
      case TRUNCATE -> tables.truncate(table);
    }
  }
}
