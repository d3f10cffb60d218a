package dev.sluice.proto;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.sluice.table.Column;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message type with its fields indexed for parsing. */
final class MessageType {
  private static final int MAX_DENSE_NUMBER = 4095;

  final Descriptor descriptor;
  final WellKnown wellKnown;
  final MessageField[] fields;
  final MessageField[] requiredFields;

  /** A cell for each field, then one for each oneof. */
  final int frameSize;

  private final @Nullable MessageField[] dense;
  private final Map<Integer, MessageField> sparse = new HashMap<>();
  private final Map<String, MessageField> byOwnName = new HashMap<>();
  private final Map<String, MessageField> byFoldedName = new HashMap<>();

  MessageType(Descriptor descriptor, List<FieldDescriptor> declared, MessageTypes types) {
    this.descriptor = descriptor;
    this.wellKnown = WellKnown.of(descriptor);
    this.frameSize = declared.size() + descriptor.getRealOneofs().size();
    this.fields = new MessageField[declared.size()];
    this.dense =
        new MessageField
            [1
                + declared.stream()
                    .mapToInt(FieldDescriptor::getNumber)
                    .filter(number -> number <= MAX_DENSE_NUMBER)
                    .max()
                    .orElse(0)];
    for (int i = 0; i < fields.length; i++) {
      FieldDescriptor field = declared.get(i);
      OneofDescriptor oneof = field.getRealContainingOneof();
      String name =
          types.settings.preserveProtoFieldNames() ? field.getName() : field.getJsonName();
      String key = byOwnName.containsKey(name) ? MessageField.qualifiedKey(field) : name;
      fields[i] =
          new MessageField(
              field, i, oneof == null ? -1 : fields.length + oneof.getIndex(), name, key, types);
      byOwnName.put(key, fields[i]);
      for (String alias : fields[i].names()) {
        byFoldedName.putIfAbsent(Column.fold(alias), fields[i]);
      }
      if (field.getNumber() < dense.length) {
        dense[field.getNumber()] = fields[i];
      } else {
        sparse.put(field.getNumber(), fields[i]);
      }
    }
    this.requiredFields =
        Arrays.stream(fields)
            .filter(field -> field.descriptor.isRequired())
            .toArray(MessageField[]::new);
  }

  @Nullable MessageField field(int number) {
    return number < dense.length ? dense[number] : sparse.get(number);
  }

  /** Finds a field by its own name, else by any of its names, ignoring case. */
  Optional<MessageField> field(String name) {
    MessageField field = byOwnName.get(name);
    return Optional.ofNullable(field != null ? field : byFoldedName.get(Column.fold(name)));
  }
}
