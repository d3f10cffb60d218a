package dev.sluice.proto;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    Set<String> keys = new HashSet<>();
    for (int i = 0; i < fields.length; i++) {
      FieldDescriptor field = declared.get(i);
      OneofDescriptor oneof = field.getRealContainingOneof();
      String name =
          types.settings.preserveProtoFieldNames() ? field.getName() : field.getJsonName();
      String key = keys.add(name) ? name : "[" + field.getFullName() + "]";
      fields[i] =
          new MessageField(
              field, i, oneof == null ? -1 : fields.length + oneof.getIndex(), name, key, types);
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

  /** Finds a field by its proto or JSON name: exactly, or else ignoring case. */
  Optional<MessageField> field(String name) {
    return Arrays.stream(fields)
        .filter(field -> field.names().contains(name))
        .findFirst()
        .or(
            () ->
                Arrays.stream(fields)
                    .filter(field -> field.names().stream().anyMatch(name::equalsIgnoreCase))
                    .findFirst());
  }
}
