package dev.sluice.table;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.CodedOutputStream;
import dev.sluice.table.Column.Bounds;
import dev.sluice.table.Column.Mode;
import java.util.List;
import java.util.Set;

/** A column with everything resolved that a {@link RowWriter} needs for each value. */
public final class Slot {
  final Column column;
  final ColumnType type;
  final int index;
  final boolean repeated;
  final boolean bounded;
  final boolean nullTakesDefault;
  final ImmutableList<Slot> children;

  /** The Storage Write field's tag, as the bytes of its varint. */
  final long tag;

  final int tagLength;

  /** {@code "name":} in UTF-8. */
  final byte[] jsonKey;

  Slot(Column column, int index, boolean nullTakesDefault) {
    this.column = column;
    this.type = column.type();
    this.index = index;
    this.repeated = column.repeated();
    this.bounded = !column.bounds().equals(Bounds.NONE);
    this.nullTakesDefault = nullTakesDefault;
    this.children = of(column.fields(), Set.of());
    this.jsonKey = JsonText.key(column.name());
    int number = (index + 1) << 3 | StorageDescriptor.wireType(type);
    this.tagLength = CodedOutputStream.computeUInt32SizeNoTag(number);
    long encoded = 0;
    for (int i = 0; i < tagLength; i++) {
      encoded |= ((number >>> (7 * i) & 0x7FL) | (i < tagLength - 1 ? 0x80 : 0)) << (8 * i);
    }
    this.tag = encoded;
  }

  static ImmutableList<Slot> of(List<Column> columns, Set<String> takingDefaults) {
    ImmutableList.Builder<Slot> slots = ImmutableList.builder();
    for (int i = 0; i < columns.size(); i++) {
      slots.add(new Slot(columns.get(i), i, takingDefaults.contains(columns.get(i).name())));
    }
    return slots.build();
  }

  public Column column() {
    return column;
  }

  public String name() {
    return column.name();
  }

  public ColumnType type() {
    return type;
  }

  public boolean repeated() {
    return repeated;
  }

  public ImmutableList<Slot> children() {
    return children;
  }

  /** Whether a row with no value here is refused. */
  public boolean needsValue() {
    return column.mode() == Mode.REQUIRED && !nullTakesDefault;
  }

  /** Whether leaving the column out would give it a default that it must not take. */
  boolean overridesDefault() {
    return column.defaultExpression() != null && !nullTakesDefault;
  }

  /** Whether {@link Values#putNull} does anything, so that hot loops can skip it. */
  public boolean mindsNull() {
    return needsValue() || overridesDefault();
  }
}
