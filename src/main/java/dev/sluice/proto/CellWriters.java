package dev.sluice.proto;

import static java.util.Objects.requireNonNull;

import dev.sluice.table.BadValueException;
import dev.sluice.table.ByteSink;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Floats;
import dev.sluice.table.RowWriter;
import dev.sluice.table.Slot;
import dev.sluice.table.Times;
import dev.sluice.table.Values;

/** Compiles bindings into the small writers that a wire plan runs for each value. */
final class CellWriters {
  private final ProtoJsonPrinter printer;
  private final boolean ignoreUnknownValues;

  CellWriters(ProtoJsonPrinter printer, boolean ignoreUnknownValues) {
    this.printer = printer;
    this.ignoreUnknownValues = ignoreUnknownValues;
  }

  FieldsWriter fields(Binding.Fields fields) {
    return new FieldsWriter(fields, this::column, ignoreUnknownValues);
  }

  /** The writer of a field's cell. */
  CellWriter column(Binding binding) {
    Slot slot = binding.slot();
    CellWriter element = element(binding);
    if (slot.repeated()) {
      return (message, list, out) -> {
        int mark = out.beginArray(slot);
        int index = 0;
        try {
          for (int at = ParsedMessage.first(list); at != 0; at = message.next(at), index++) {
            write(element, message, message.get(at), out);
          }
        } catch (BadValueException e) {
          throw e.atIndex(index);
        }
        out.endArray(slot, mark);
      };
    }
    if (binding.emptyTextIsNull()) {
      return (message, span, out) -> {
        if (span == 0) {
          Values.putNull(slot, out);
        } else {
          element.write(message, span, out);
        }
      };
    }
    return element;
  }

  /** The writer of one value: of one element, where the column is REPEATED. */
  CellWriter element(Binding binding) {
    MessageField field = binding.field();
    Slot slot = binding.slot();
    return switch (binding.form()) {
      case SCALAR -> scalar(field, slot);
      case EPOCH -> {
        EpochUnit unit = requireNonNull(binding.unit());
        boolean unsigned = field.kind == MessageField.Kind.UNSIGNED;
        yield (message, count, out) -> Values.putInstant(slot, unit.toMicros(count, unsigned), out);
      }
      case WRAPPER -> {
        CellWriter inner = element(requireNonNull(binding.inner()));
        yield (message, frame, out) -> inner.write(message, message.get((int) frame), out);
      }
      case RECORD -> new Nested(slot, fields(requireNonNull(binding.record())));
      case JSON ->
          (message, frame, out) ->
              Values.putJson(slot, printer.printMessage(field.messageType(), (int) frame), out);
      case WHOLE_JSON ->
          (message, list, out) -> Values.putJson(slot, printer.printList(field, list), out);
      case JSON_STRING ->
          (message, frame, out) -> {
            ByteSink text = printer.printText(field.messageType(), (int) frame);
            Values.putText(slot, text.array(), 0, text.size(), out);
          };
      case INSTANT ->
          (message, frame, out) ->
              Values.putInstant(
                  slot, Times.epochMicros(part(message, frame, 0), part(message, frame, 1)), out);
      case SECONDS ->
          (message, frame, out) ->
              out.writeFloat(
                  slot, Durations.toSeconds(part(message, frame, 0), part(message, frame, 1)));
      case DATE ->
          (message, frame, out) ->
              out.writeDate(
                  slot,
                  Times.epochDay(
                      part(message, frame, 0), part(message, frame, 1), part(message, frame, 2)));
      case TIME ->
          (message, frame, out) -> {
            long micros =
                Times.microsOfDay(
                    part(message, frame, 0),
                    part(message, frame, 1),
                    part(message, frame, 2),
                    part(message, frame, 3));
            out.writeTime(slot, micros % Times.MICROS_PER_DAY);
          };
      // google.type.Decimal defines the empty string as zero.
      case DECIMAL ->
          (message, frame, out) ->
              Values.putText(
                  slot,
                  part(message, frame, 0) == 0 ? "0" : message.text(part(message, frame, 0)),
                  out);
      case POINT ->
          (message, frame, out) ->
              Values.putPoint(
                  slot,
                  Double.longBitsToDouble(part(message, frame, 0)),
                  Double.longBitsToDouble(part(message, frame, 1)),
                  out);
    };
  }

  static CellWriter scalar(MessageField field, Slot slot) {
    return switch (field.kind) {
      case SIGNED -> new Signed(slot);
      case UNSIGNED -> (message, value, out) -> Values.putUnsigned(slot, value, out);
      case FLOAT ->
          (message, bits, out) ->
              Values.putFloat(slot, Floats.widen(Float.intBitsToFloat((int) bits)), out);
      case DOUBLE ->
          (message, bits, out) -> Values.putFloat(slot, Double.longBitsToDouble(bits), out);
      case BOOL -> (message, value, out) -> Values.putBoolean(slot, value != 0, out);
      case STRING -> new Text(slot);
      case BYTES ->
          (message, span, out) ->
              Values.putBytes(
                  slot, message.bytes, ParsedMessage.offset(span), ParsedMessage.length(span), out);
      case ENUM -> {
        EnumNames names = field.enumNames();
        boolean byName = slot.type() == ColumnType.STRING;
        yield (message, number, out) -> {
          byte[] name = byName ? names.name((int) number) : null;
          if (name == null) {
            Values.putInteger(slot, number, out);
          } else {
            Values.putText(slot, name, 0, name.length, out);
          }
        };
      }
      case MESSAGE -> throw new IllegalArgumentException(field.name + " is not a scalar");
    };
  }

  /**
   * Calls the commonest writers directly, as a call through the interface costs more than they do.
   */
  static void write(CellWriter writer, ParsedMessage message, long value, RowWriter<?> out) {
    if (writer instanceof Text text) {
      text.write(message, value, out);
    } else if (writer instanceof Signed signed) {
      signed.write(message, value, out);
    } else if (writer instanceof Nested nested) {
      nested.write(message, value, out);
    } else {
      writer.write(message, value, out);
    }
  }

  private record Text(Slot slot) implements CellWriter {
    @Override
    public void write(ParsedMessage message, long span, RowWriter<?> out) {
      Values.putText(
          slot, message.bytes, ParsedMessage.textOffset(span), ParsedMessage.length(span), out);
    }
  }

  private record Signed(Slot slot) implements CellWriter {
    @Override
    public void write(ParsedMessage message, long value, RowWriter<?> out) {
      Values.putInteger(slot, value, out);
    }
  }

  private record Nested(Slot slot, FieldsWriter fields) implements CellWriter {
    @Override
    public void write(ParsedMessage message, long frame, RowWriter<?> out) {
      int mark = out.beginRecord(slot);
      fields.write(message, (int) frame, out);
      out.endRecord(slot, mark);
    }
  }

  private static long part(ParsedMessage message, long frame, int index) {
    return message.get((int) frame + index);
  }
}
