package dev.sluice.io;

import dev.sluice.table.RowEncoding;

/** The ways into BigQuery. */
public enum WriteMethod {
  STREAMING_INSERTS(RowEncoding.INSERT_ALL),
  AT_LEAST_ONCE(RowEncoding.STORAGE_WRITE),
  EXACTLY_ONCE(RowEncoding.STORAGE_WRITE);

  private final RowEncoding encoding;

  WriteMethod(RowEncoding encoding) {
    this.encoding = encoding;
  }

  public RowEncoding encoding() {
    return encoding;
  }
}
