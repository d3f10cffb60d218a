package dev.sluice.proto;

import dev.sluice.table.Slot;
import dev.sluice.table.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one field's values land in one column. The wire plan and the JSON plan are both compiled from
 * these, so they agree on what goes where.
 *
 * @param unit set for {@link Form#EPOCH}
 * @param inner set for {@link Form#WRAPPER}: the wrapped field, bound to the same column
 * @param record set for {@link Form#RECORD}
 */
record Binding(
    MessageField field,
    Slot slot,
    Form form,
    @Nullable EpochUnit unit,
    @Nullable Binding inner,
    @Nullable Fields record) {

  enum Form {
    SCALAR,
    EPOCH,
    WRAPPER,
    RECORD,
    /** Each message as its proto3 JSON. */
    JSON,
    /** All the elements of a repeated field or map as one JSON value. */
    WHOLE_JSON,
    /** A Timestamp, Duration or FieldMask as its JSON string, without quotes. */
    JSON_STRING,
    INSTANT,
    SECONDS,
    DATE,
    TIME,
    DECIMAL,
    POINT
  }

  /**
   * The fields of a message against the columns of a row or record.
   *
   * @param unfed the columns that no field feeds
   * @param misfits the columns that can hold their field only once a UDF has converted it
   * @param homeless the fields that have no column
   */
  record Fields(
      List<Slot> slots,
      List<Binding> bound,
      List<Slot> unfed,
      Map<Slot, MessageField> misfits,
      List<MessageField> homeless) {}

  /** Whether "" stands for NULL here: the field cannot be unset, and the column cannot parse it. */
  boolean emptyTextIsNull() {
    return field.kind == MessageField.Kind.STRING
        && !field.hasPresence
        && !field.repeated
        && !Values.takesEmptyText(slot);
  }
}
