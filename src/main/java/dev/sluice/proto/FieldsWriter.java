package dev.sluice.proto;

import dev.sluice.table.BadValueException;
import dev.sluice.table.JsonRecordReader;
import dev.sluice.table.RowWriter;
import dev.sluice.table.Slot;
import dev.sluice.table.Values;
import java.util.function.Function;

/** Writes the fields of one parsed message to the columns of a row or record. */
final class FieldsWriter {
  /** {@code always}: the field has no presence, so its default is written when it is unset. */
  private record Step(int index, boolean always, boolean mindsNull, Slot slot, CellWriter writer) {}

  private final Step[] steps;
  private final MessageField[] homeless;

  FieldsWriter(
      Binding.Fields fields, Function<Binding, CellWriter> compiler, boolean ignoreUnknownValues) {
    this.steps =
        fields.bound().stream()
            .map(
                binding ->
                    new Step(
                        binding.field().index,
                        !binding.field().hasPresence,
                        binding.slot().mindsNull(),
                        binding.slot(),
                        compiler.apply(binding)))
            .toArray(Step[]::new);
    this.homeless =
        ignoreUnknownValues ? new MessageField[0] : fields.homeless().toArray(MessageField[]::new);
  }

  void write(ParsedMessage message, int frame, RowWriter<?> out) {
    for (Step step : steps) {
      int cell = frame + step.index;
      try {
        if (step.always || message.has(cell)) {
          CellWriters.write(step.writer, message, message.get(cell), out);
        } else if (step.mindsNull) {
          Values.putNull(step.slot, out);
        }
      } catch (BadValueException e) {
        throw e.inField(step.slot.name());
      }
    }
    for (MessageField field : homeless) {
      int cell = frame + field.index;
      if (field.hasPresence ? message.has(cell) : message.get(cell) != 0) {
        throw JsonRecordReader.noColumn("field " + field.descriptor.getFullName())
            .inField(field.name);
      }
    }
  }
}
