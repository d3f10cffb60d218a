package dev.sluice.table;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/** Reads back what {@link StorageRowWriter} wrote. */
final class StorageRowReader {
  private StorageRowReader() {}

  static void read(List<Slot> slots, byte[] row, ValueRowWriter out) {
    try {
      readFields(slots, CodedInputStream.newInstance(row), out);
    } catch (IOException e) {
      throw new IllegalStateException("a row that Sluice encoded is malformed", e);
    }
  }

  private static void readFields(List<Slot> slots, CodedInputStream in, ValueRowWriter out)
      throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      Slot slot = slots.get(WireFormat.getTagFieldNumber(tag) - 1);
      switch (slot.type) {
        case INTEGER -> out.writeInteger(slot, in.readInt64());
        case FLOAT -> out.writeFloat(slot, in.readDouble());
        case BOOLEAN -> out.writeBoolean(slot, in.readBool());
        case TIMESTAMP -> out.writeTimestamp(slot, in.readInt64());
        case DATE -> out.writeDate(slot, in.readInt32());
        case TIME -> out.writeTime(slot, PackedTime.microsOfDay(in.readInt64()));
        case DATETIME -> out.writeDateTime(slot, PackedTime.epochMicros(in.readInt64()));
        case BYTES -> out.add(slot, in.readByteArray());
        case STRING, JSON, GEOGRAPHY, INTERVAL -> out.add(slot, in.readString());
        case NUMERIC, BIGNUMERIC -> {
          byte[] bytes = in.readByteArray();
          ArrayUtils.reverse(bytes);
          out.writeDecimal(slot, new BigDecimal(new BigInteger(bytes), Decimals.scale(slot.type)));
        }
        case RECORD, RANGE -> {
          int outer = in.pushLimit(in.readRawVarint32());
          int mark = out.beginRecord(slot);
          readFields(slot.children, in, out);
          out.endRecord(slot, mark);
          in.popLimit(outer);
        }
      }
    }
  }
}
