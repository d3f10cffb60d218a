package dev.sluice.proto;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.table.RowWriter;
import dev.sluice.table.Slot;
import dev.sluice.table.Times;
import dev.sluice.table.Values;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Writes a message's fields as it reads them, which saves storing each value and finding it again.
 * That works where they come as serializers write them: by rising number, each once or in one run,
 * and none unknown. On anything else it gives up, and {@link WireParser} applies the wire rules.
 */
final class OnePassWriter {
  /** Stands for the tag after the last field. */
  private static final int END = -1;

  private static final int SECONDS_TAG = 1 << 3;
  private static final int NANOS_TAG = 2 << 3;

  /**
   * Either {@code nested} or {@code writer} takes the field's values.
   *
   * @param oneofBit tells a second member of a oneof
   * @param instant the field is a Timestamp, which is common enough to be read with no frame
   */
  private record Step(
      MessageField field,
      int tag,
      int packedTag,
      long oneofBit,
      boolean mindsAbsence,
      boolean instant,
      Slot slot,
      @Nullable OnePassWriter nested,
      CellWriter writer) {}

  private final WireParser parser;
  private final WireCursor in;
  private final int depth;
  private final Step[] steps;

  private OnePassWriter(Binding.Fields fields, WireParser parser, CellWriters writers, int depth) {
    this.parser = parser;
    this.in = parser.in;
    this.depth = depth;
    this.steps =
        fields.bound().stream()
            .sorted(Comparator.comparingInt(binding -> binding.field().descriptor.getNumber()))
            .map(binding -> step(binding, writers))
            .toArray(Step[]::new);
  }

  /** Null for a message that cannot be written before all of it is read, such as one with a map. */
  static @Nullable OnePassWriter of(
      Binding.Fields fields, WireParser parser, CellWriters writers, int depth) {
    boolean possible =
        fields.homeless().isEmpty()
            && fields.bound().stream()
                .noneMatch(
                    binding ->
                        binding.field().map
                            || binding.field().type == FieldDescriptor.Type.GROUP
                            || binding.form() == Binding.Form.WHOLE_JSON);
    return possible ? new OnePassWriter(fields, parser, writers, depth) : null;
  }

  private Step step(Binding binding, CellWriters writers) {
    MessageField field = binding.field();
    return new Step(
        field,
        field.tag,
        field.packedTag,
        field.oneofCell < 0 ? 0 : 1L << field.oneofCell,
        !field.hasPresence || field.descriptor.isRequired() || binding.slot().mindsNull(),
        binding.form() == Binding.Form.INSTANT,
        binding.slot(),
        binding.record() == null ? null : of(binding.record(), parser, writers, depth + 1),
        field.repeated ? writers.element(binding) : writers.column(binding));
  }

  /** Writes the fields from the cursor up to {@code limit}, and returns false if it gave up. */
  boolean write(int limit, RowWriter<?> out) {
    int tag = nextTag(limit);
    long oneofsSeen = 0;
    for (Step step : steps) {
      if (step.slot.repeated()) {
        tag = writeRun(step, tag, limit, out);
      } else if (tag == step.tag) {
        if ((oneofsSeen & step.oneofBit) != 0 || !writeValue(step, limit, out)) {
          return false;
        }
        oneofsSeen |= step.oneofBit;
        tag = nextTag(limit);
      } else if (step.mindsAbsence && !writeAbsent(step, out)) {
        return false;
      }
    }
    return tag == END;
  }

  /** Returns the tag after the run, or 0, which no field has, if it gave up. */
  private int writeRun(Step step, int tag, int limit, RowWriter<?> out) {
    int mark = out.beginArray(step.slot);
    for (; tag == step.tag || tag == step.packedTag; tag = nextTag(limit)) {
      if (tag != step.tag) {
        writePacked(step, limit, out);
      } else if (!writeValue(step, limit, out)) {
        return 0;
      }
    }
    out.endArray(step.slot, mark);
    return tag;
  }

  private int nextTag(int limit) {
    if (in.position >= limit) {
      return END;
    }
    int tag = in.smallVarint(limit);
    // Neither is a valid tag, but only END would pass for the end.
    return tag == END ? 0 : tag;
  }

  private boolean writeValue(Step step, int limit, RowWriter<?> out) {
    if (step.field.kind == MessageField.Kind.MESSAGE) {
      return writeMessage(step, limit, out);
    }
    CellWriters.write(
        step.writer, parser.message, parser.readScalar(step.field, step.tag, limit), out);
    return true;
  }

  private boolean writeMessage(Step step, int limit, RowWriter<?> out) {
    int length = in.length(limit);
    int end = in.position + length;
    if (step.instant) {
      long seconds = readIfNext(SECONDS_TAG, end);
      int nanos = (int) readIfNext(NANOS_TAG, end);
      Values.putInstant(step.slot, Times.epochMicros(seconds, nanos), out);
      return in.position == end;
    }
    if (step.nested == null) {
      step.writer.write(
          parser.message,
          parser.parseSpan(
              step.field.messageType(), ParsedMessage.span(in.position, length), depth + 1),
          out);
      // Writing an Any parses it, which moves the cursor.
      in.position = end;
      return true;
    }
    int mark = out.beginRecord(step.slot);
    boolean written = step.nested.write(end, out);
    out.endRecord(step.slot, mark);
    return written;
  }

  /** The varint under a one-byte tag, or 0 if that tag is not next. */
  private long readIfNext(int tag, int limit) {
    if (in.position == limit || in.bytes[in.position] != tag) {
      return 0;
    }
    in.position++;
    return in.varint(limit);
  }

  private void writePacked(Step step, int limit, RowWriter<?> out) {
    int length = in.length(limit);
    int end = in.position + length;
    while (in.position < end) {
      CellWriters.write(
          step.writer, parser.message, parser.readScalar(step.field, step.tag, end), out);
    }
  }

  private boolean writeAbsent(Step step, RowWriter<?> out) {
    if (step.field.hasPresence) {
      Values.putNull(step.slot, out);
    } else {
      step.writer.write(parser.message, 0, out);
    }
    return !step.field.descriptor.isRequired();
  }
}
