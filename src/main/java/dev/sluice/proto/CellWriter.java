package dev.sluice.proto;

import dev.sluice.table.RowWriter;

/** Writes one parsed value to its column. */
@FunctionalInterface
interface CellWriter {
  void write(ParsedMessage message, long value, RowWriter<?> out);
}
