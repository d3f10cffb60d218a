package dev.sluice.proto;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sluice.table.RefusedException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whether a running job can move from one version of a schema to the next. */
public final class Compatibility {
  private static final ImmutableMap<FieldDescriptor.Type, FieldDescriptor.Type> WIDENINGS =
      ImmutableMap.of(
          FieldDescriptor.Type.INT32, FieldDescriptor.Type.INT64,
          FieldDescriptor.Type.UINT32, FieldDescriptor.Type.UINT64,
          FieldDescriptor.Type.SINT32, FieldDescriptor.Type.SINT64);

  private final Set<List<MessageType>> compared = new HashSet<>();

  private Compatibility() {}

  /**
   * Refuses a version under which messages of the older one, which may still be on their way, would
   * be misread or land in other columns. Fields may come and go, but each keeps its name and type.
   */
  public static void check(ProtoSchema older, ProtoSchema newer, PlanSettings settings) {
    new Compatibility()
        .compare(
            new MessageTypes(older, settings).root(), new MessageTypes(newer, settings).root());
  }

  private void compare(MessageType older, MessageType newer) {
    if (!compared.add(List.of(older, newer))) {
      return;
    }
    for (MessageField now : newer.fields) {
      MessageField was = older.field(now.descriptor.getNumber());
      if (was == null) {
        checkAdded(now, older);
      } else if (!was.name.equals(now.name) || !sameType(was, now)) {
        throw new RefusedException(
            "field %d of %s was %s %s and is now %s %s; give a changed field a new number and name"
                .formatted(
                    now.descriptor.getNumber(),
                    newer.descriptor.getFullName(),
                    was.typeText(),
                    was.name,
                    now.typeText(),
                    now.name));
      } else if (now.kind == MessageField.Kind.MESSAGE) {
        compare(was.messageType(), now.messageType());
      }
    }
  }

  private static void checkAdded(MessageField added, MessageType older) {
    if (added.descriptor.isRequired()) {
      throw new RefusedException(
          "the new field "
              + added.descriptor.getFullName()
              + " is required, which older messages lack; make it optional");
    }
    if (Arrays.stream(older.fields).anyMatch(field -> field.name.equals(added.name))) {
      throw new RefusedException(
          "field "
              + added.descriptor.getFullName()
              + " has a new number, so older messages would lose it; keep its number");
    }
  }

  private static boolean sameType(MessageField was, MessageField now) {
    return (was.type == now.type || WIDENINGS.get(was.type) == now.type)
        && was.repeated == now.repeated
        && was.map == now.map
        && was.wellKnown() == now.wellKnown();
  }
}
