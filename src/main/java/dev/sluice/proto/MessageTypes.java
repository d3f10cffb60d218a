package dev.sluice.proto;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types of one schema under one job's settings, each compiled on first use. For one thread. */
final class MessageTypes {
  final DescriptorPool pool;
  final PlanSettings settings;

  private final Descriptor root;
  private final Map<Descriptor, MessageType> messages = new HashMap<>();
  private final Map<EnumDescriptor, EnumNames> enums = new HashMap<>();

  MessageTypes(ProtoSchema schema, PlanSettings settings) {
    this.pool = schema.pool();
    this.settings = settings;
    this.root = schema.message();
  }

  MessageType root() {
    return of(root);
  }

  MessageType of(Descriptor descriptor) {
    return messages.computeIfAbsent(
        descriptor, type -> new MessageType(type, pool.fields(type), this));
  }

  EnumNames of(EnumDescriptor descriptor) {
    return enums.computeIfAbsent(descriptor, EnumNames::new);
  }

  /** The type that an Any's URL names, or null if the schema lacks it. */
  @Nullable MessageType forUrl(String typeUrl) {
    Descriptor descriptor = pool.message(typeUrl.substring(typeUrl.lastIndexOf('/') + 1));
    return descriptor == null ? null : of(descriptor);
  }
}
