package dev.sluice.fake;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import io.grpc.Status.Code;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;

/** A write stream: its offsets, and the rows it holds back until a flush or a commit. */
final class TableStream {
  final String name;
  final String tableId;
  final StoredTable table;
  final WriteStream.Type type;
  private final Deque<ObjectNode> held = new ArrayDeque<>();
  private long length;
  private boolean finalized;

  TableStream(String name, String tableId, StoredTable table, WriteStream.Type type) {
    this.name = name;
    this.tableId = tableId;
    this.table = table;
    this.type = type;
  }

  boolean isDefault() {
    return name.endsWith("/_default");
  }

  synchronized void checkAppend(OptionalLong offset) {
    checkOpen();
    if (offset.isEmpty()) {
      return;
    }
    GrpcError.require(!isDefault(), "Offsets are not allowed on the default stream");
    // The client parses both numbers out of this wording.
    String offsets = "expected offset " + length + ", received " + offset.getAsLong();
    if (offset.getAsLong() < length) {
      throw new GrpcError(
          Code.ALREADY_EXISTS,
          StorageErrorCode.OFFSET_ALREADY_EXISTS,
          name,
          "The offset is within stream, " + offsets);
    }
    if (offset.getAsLong() > length) {
      throw new GrpcError(
          Code.OUT_OF_RANGE,
          StorageErrorCode.OFFSET_OUT_OF_RANGE,
          name,
          "The offset is beyond stream, " + offsets);
    }
  }

  /** Returns the offset of the first row. */
  synchronized long append(OptionalLong offset, List<ObjectNode> rows) {
    checkAppend(offset);
    held.addAll(rows);
    length += rows.size();
    if (type == WriteStream.Type.COMMITTED) {
      releaseBefore(length);
    }
    return length - rows.size();
  }

  /** Makes the rows visible up to and including the offset. */
  synchronized void flush(long offset) {
    GrpcError.require(type == WriteStream.Type.BUFFERED, "Only a BUFFERED stream can be flushed");
    checkOpen();
    if (offset >= length) {
      // Beam looks for this wording.
      throw new GrpcError(
          Code.OUT_OF_RANGE, "Offset " + offset + " is beyond the end of the stream");
    }
    if (offset < length - held.size()) {
      throw new GrpcError(Code.ALREADY_EXISTS, "Offset " + offset + " is already flushed");
    }
    releaseBefore(offset + 1);
  }

  /** Returns the number of rows appended. */
  synchronized long finish() {
    GrpcError.require(!isDefault(), "The default stream cannot be finalized");
    finalized = true;
    return length;
  }

  synchronized boolean isFinalized() {
    return finalized;
  }

  synchronized void commit() {
    releaseBefore(length);
  }

  private void checkOpen() {
    if (finalized) {
      throw new GrpcError(
          Code.INVALID_ARGUMENT, StorageErrorCode.STREAM_FINALIZED, name, "Stream is finalized");
    }
  }

  private void releaseBefore(long end) {
    while (length - held.size() < end) {
      table.add(held.remove());
    }
  }
}
