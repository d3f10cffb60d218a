package dev.sluice.ingest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.io.Message;
import dev.sluice.proto.PlanSettings;
import dev.sluice.proto.ProtoSchema;
import dev.sluice.table.ByteSink;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.JsonText;
import dev.sluice.table.RefusedException;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.RowLayout;
import dev.sluice.table.RowWriter;
import dev.sluice.table.Slot;
import dev.sluice.table.TableSchema;
import dev.sluice.table.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns that say where a row came from, as BigQuery subscriptions write them. For one thread.
 */
final class MetadataColumns {
  private static final ImmutableList<Column> COLUMNS =
      ImmutableList.of(
          Column.of("subscription_name", ColumnType.STRING),
          Column.of("message_id", ColumnType.STRING),
          Column.of("publish_time", ColumnType.TIMESTAMP),
          Column.of("attributes", ColumnType.JSON));

  private final String subscription;
  private final RowEncoding encoding;
  private final RowWriter<byte[]> out;
  private final List<Slot> slots;
  private final ByteSink attributes = JsonText.newScratch();

  MetadataColumns(RowLayout layout, RowEncoding encoding, String subscription) {
    List<Slot> all = layout.newSlots();
    this.subscription = subscription;
    this.encoding = encoding;
    this.out = encoding.newWriter();
    this.slots =
        COLUMNS.stream()
            .map(column -> Iterables.find(all, slot -> slot.name().equalsIgnoreCase(column.name())))
            .toList();
  }

  /** The schema with those of the columns that it lacks. */
  static TableSchema addTo(TableSchema schema) {
    return new TableSchema(
        Stream.concat(
                schema.columns().stream(),
                COLUMNS.stream().filter(column -> find(schema, column).isEmpty()))
            .toList());
  }

  /**
   * The columns' names as the schema spells them. Refuses a schema or message that leaves no room
   * for them.
   */
  static Set<String> namesIn(TableSchema schema, ProtoSchema message, PlanSettings settings) {
    Set<String> names = new LinkedHashSet<>();
    for (Column wanted : COLUMNS) {
      for (FieldDescriptor field : message.message().getFields()) {
        if (wanted
            .name()
            .equalsIgnoreCase(
                settings.preserveProtoFieldNames() ? field.getName() : field.getJsonName())) {
          throw new RefusedException(
              "--metadataColumns writes the column "
                  + wanted.name()
                  + ", and so would field "
                  + field.getFullName()
                  + "; rename the field, or give it another json_name");
        }
      }
      Column column =
          find(schema, wanted)
              .orElseThrow(
                  () ->
                      new RefusedException(
                          "--metadataColumns needs a column %s of type %s; add it to the table"
                              .formatted(wanted.name(), wanted.type())));
      if (column.repeated()
          || (column.type() != wanted.type() && column.type() != ColumnType.STRING)) {
        throw new RefusedException(
            "--metadataColumns writes %s to the column %s, which is %s; change or rename that column"
                .formatted(wanted.type(), column.name(), column.typeText()));
      }
      names.add(column.name());
    }
    return names;
  }

  private static Optional<Column> find(TableSchema schema, Column wanted) {
    return schema.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(wanted.name()))
        .findFirst();
  }

  /** The rows with the message's metadata in them. */
  List<byte[]> addTo(List<byte[]> rows, Message message) {
    out.beginRow();
    put(slots.get(0), subscription);
    put(slots.get(1), message.id());
    put(slots.get(2), Objects.toString(message.publishTime(), ""));
    attributes.clear();
    attributes.put('{');
    message
        .attributes()
        .forEach(
            (key, value) -> {
              JsonText.putString(attributes, key);
              attributes.put(':');
              JsonText.putString(attributes, value);
              attributes.put(',');
            });
    attributes.closeJson('}');
    Values.putJson(slots.get(3), attributes, out);
    byte[] metadata = out.endRow();
    return rows.stream().map(row -> encoding.join(row, metadata)).toList();
  }

  /** Only a preview can lack one of these values. */
  private void put(Slot slot, String text) {
    if (!text.isEmpty()) {
      Values.putText(slot, text, out);
    }
  }
}
