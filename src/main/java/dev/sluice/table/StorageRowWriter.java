package dev.sluice.table;

import java.math.BigDecimal;
import org.apache.commons.lang3.ArrayUtils;

/** Writes rows as the Storage Write API takes them. */
final class StorageRowWriter implements RowWriter<byte[]> {
  private static final long NUMERIC_UNIT = 1_000_000_000L;

  private final ByteSink sink;

  StorageRowWriter(ByteSink sink) {
    this.sink = sink;
  }

  @Override
  public void beginRow() {
    sink.clear();
  }

  @Override
  public byte[] endRow() {
    return sink.toByteArray();
  }

  @Override
  public int beginRecord(Slot slot) {
    sink.putLittleEndian(slot.tag, slot.tagLength);
    return sink.openLength();
  }

  @Override
  public void endRecord(Slot slot, int mark) {
    sink.closeLength(mark);
  }

  @Override
  public int beginArray(Slot slot) {
    return 0;
  }

  @Override
  public void endArray(Slot slot, int mark) {}

  /** The request's missing-value map says that a gap in such a column is NULL. */
  @Override
  public void writeNull(Slot slot) {}

  @Override
  public void writeInteger(Slot slot, long value) {
    sink.putField(slot.tag, slot.tagLength, value);
  }

  @Override
  public void writeFloat(Slot slot, double value) {
    sink.putLittleEndian(slot.tag, slot.tagLength);
    sink.putLittleEndian(Double.doubleToLongBits(value), Double.BYTES);
  }

  @Override
  public void writeBoolean(Slot slot, boolean value) {
    writeInteger(slot, value ? 1 : 0);
  }

  @Override
  public void writeText(Slot slot, byte[] utf8, int offset, int length) {
    writeBytes(slot, utf8, offset, length);
  }

  @Override
  public void writeBytes(Slot slot, byte[] bytes, int offset, int length) {
    sink.putField(slot.tag, slot.tagLength, bytes, offset, length);
  }

  @Override
  public void writeDecimal(Slot slot, BigDecimal value) {
    byte[] bytes = Decimals.atFullScale(value, slot.type).unscaledValue().toByteArray();
    ArrayUtils.reverse(bytes);
    writeBytes(slot, bytes, 0, bytes.length);
  }

  @Override
  public void writeUnsignedNumeric(Slot slot, long value) {
    long low = value * NUMERIC_UNIT;
    long high = Math.multiplyHigh(value, NUMERIC_UNIT) + (value < 0 ? NUMERIC_UNIT : 0);
    int bits =
        high == 0
            ? Long.SIZE - Long.numberOfLeadingZeros(low)
            : 2 * Long.SIZE - Long.numberOfLeadingZeros(high);
    int length = bits / Byte.SIZE + 1; // Leaves the sign bit clear.
    writeInteger(slot, length);
    sink.putLittleEndian(low, Math.min(length, Long.BYTES));
    sink.putLittleEndian(high, Math.max(length - Long.BYTES, 0));
  }

  @Override
  public void writeTimestamp(Slot slot, long epochMicros) {
    writeInteger(slot, epochMicros);
  }

  @Override
  public void writeDateTime(Slot slot, long epochMicros) {
    writeInteger(slot, PackedTime.pack(Times.toDateTime(epochMicros)));
  }

  @Override
  public void writeDate(Slot slot, int epochDay) {
    writeInteger(slot, epochDay);
  }

  @Override
  public void writeTime(Slot slot, long microsOfDay) {
    writeInteger(slot, PackedTime.pack(Times.toTime(microsOfDay)));
  }
}
