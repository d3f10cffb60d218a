package dev.sluice.table;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The forms in which BigQuery's two write APIs take a row. */
public enum RowEncoding {
  /** A protobuf message of {@link StorageDescriptor}. An append request must stay under 20 MB. */
  STORAGE_WRITE(19_000_000, "the Storage Write API takes; send less in one message"),
  /** The {@code json} object of an insertAll row. The limit is Beam's, inside a 10 MB request. */
  INSERT_ALL(
      9 << 20,
      "streaming inserts take; send less in one message, or use --useStorageWriteApi=true");

  private final int maxRowBytes;
  private final String limitCure;

  RowEncoding(int maxRowBytes, String limitCure) {
    this.maxRowBytes = maxRowBytes;
    this.limitCure = limitCure;
  }

  /** A writer for one thread. */
  public RowWriter<byte[]> newWriter() {
    ByteSink sink =
        new ByteSink(
            maxRowBytes,
            "the row is larger than the %,d bytes that %s".formatted(maxRowBytes, limitCure));
    return switch (this) {
      case STORAGE_WRITE -> new StorageRowWriter(sink);
      case INSERT_ALL -> new JsonRowWriter(sink);
    };
  }

  /**
   * One row with the columns of two. The limit on a row leaves room in a request for a second of up
   * to 512 KB.
   */
  public byte[] join(byte[] first, byte[] second) {
    if (this == STORAGE_WRITE) {
      return Bytes.concat(first, second);
    }
    if (first.length == 2 || second.length == 2) {
      return first.length == 2 ? second : first;
    }
    // {"a":1} and {"b":2} overlap at the braces, which become a comma.
    byte[] joined = Arrays.copyOf(first, first.length + second.length - 1);
    System.arraycopy(second, 0, joined, first.length - 1, second.length);
    joined[first.length - 1] = ',';
    return joined;
  }

  /** Reads rows back, on one thread, into the values that {@link ValueRowWriter} describes. */
  public Function<byte[], @Nullable Object[]> newReader(RowLayout layout) {
    ImmutableList<Slot> slots = layout.newSlots();
    ValueRowWriter values = new ValueRowWriter(slots);
    Consumer<byte[]> reader =
        switch (this) {
          case STORAGE_WRITE -> row -> StorageRowReader.read(slots, row, values);
          case INSERT_ALL -> {
            JsonValueReader record = JsonRecordReader.asBigQueryReads(slots, false);
            yield row -> JsonText.read(row, 0, row.length, in -> record.read(in, values));
          }
        };
    return row -> {
      values.beginRow();
      reader.accept(row);
      return values.endRow();
    };
  }
}
