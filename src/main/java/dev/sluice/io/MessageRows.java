package dev.sluice.io;

import dev.sluice.table.RowLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message and the encoded rows that it became. The message stays with them until they are
 * written, to be the dead letter if one is refused.
 *
 * @param layout the one that the rows were encoded in
 * @param unknownField if not null, the message is also kept as a copy, for this reason
 */
public record MessageRows(
    Message original, RowLayout layout, List<byte[]> rows, @Nullable String unknownField) {

  /** The value of {@code sluice.row} for the row at this index. */
  public int rowNumber(int index) {
    return rows.size() == 1 ? DeadLetter.ALL_ROWS : index;
  }

  public long rowBytes() {
    long size = 0;
    for (byte[] row : rows) {
      size += row.length;
    }
    return size;
  }
}
