package dev.sluice.proto;

import static java.util.stream.Collectors.toSet;

import dev.sluice.table.RowLayout;
import dev.sluice.table.RowWriter;
import dev.sluice.table.Slot;
import dev.sluice.table.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A conversion from the wire format, compiled once and run on one thread. A payload that does not
 * parse is a {@link MalformedMessageException}; a value that does not fit, a {@link
 * BadValueException}.
 *
 * @param <R> what a message becomes
 */
public final class WirePlan<R> {
  private final MessageType root;
  private final WireParser parser;
  private final IntFunction<R> output;
  private byte @Nullable [] parsed;
  private int parsedFrame;

  private WirePlan(MessageType root, WireParser parser, IntFunction<R> output) {
    this.root = root;
    this.parser = parser;
    this.output = output;
  }

  /** Wire to row. Refuses a table that cannot hold the message. */
  public static <R> WirePlan<R> toRows(
      ProtoSchema schema, PlanSettings settings, RowLayout layout, RowWriter<R> out) {
    MessageTypes types = new MessageTypes(schema, settings);
    WireParser parser = new WireParser();
    FieldsWriter fields =
        new CellWriters(new ProtoJsonPrinter(types, parser), settings.ignoreUnknownValues())
            .fields(Binder.bind(types, layout.newPayloadSlots(), false));
    return new WirePlan<>(
        types.root(),
        parser,
        frame -> {
          out.beginRow();
          fields.write(parser.message, frame, out);
          return out.endRow();
        });
  }

  /** Wire to proto3 JSON in UTF-8: always an object, fields without presence included. */
  public static WirePlan<byte[]> toJson(ProtoSchema schema, PlanSettings settings) {
    MessageTypes types = new MessageTypes(schema, settings);
    WireParser parser = new WireParser();
    ProtoJsonPrinter printer = new ProtoJsonPrinter(types, parser);
    MessageType root = types.root();
    return new WirePlan<>(root, parser, frame -> printer.printFields(root, frame).toByteArray());
  }

  /** The layout in which {@link #toRows} writes a table: only unfed columns take their defaults. */
  public static RowLayout layout(ProtoSchema schema, PlanSettings settings, TableSchema table) {
    return layout(schema, settings, table, Set.of());
  }

  /** The same, where the job fills the {@code reserved} columns itself. */
  public static RowLayout layout(
      ProtoSchema schema, PlanSettings settings, TableSchema table, Set<String> reserved) {
    List<Slot> slots = RowLayout.of(table, column -> true).reserving(reserved).newPayloadSlots();
    Set<String> unfed =
        Binder.bind(new MessageTypes(schema, settings), slots, false).unfed().stream()
            .map(Slot::name)
            .collect(toSet());
    return RowLayout.of(table, column -> unfed.contains(column.name())).reserving(reserved);
  }

  public R convert(byte[] payload) {
    boolean isParsed = payload == parsed;
    // Forgotten first, as a parse that fails has still overwritten the last one.
    parsed = null;
    return output.apply(isParsed ? parsedFrame : parser.parse(root, payload));
  }

  /** False for a payload that does not parse. Converting this very array next parses it no more. */
  public boolean hasUnknownField(byte[] payload) {
    parsed = null;
    try {
      parsedFrame = parser.parse(root, payload);
    } catch (MalformedMessageException e) {
      return false;
    }
    parsed = payload;
    return parser.hasUnknownField();
  }

  /** Describes a field of the last payload that the descriptor lacks, or returns null. */
  public @Nullable String unknownField() {
    return parser.unknownField();
  }
}
