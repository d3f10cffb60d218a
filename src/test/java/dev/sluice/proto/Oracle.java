package dev.sluice.proto;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What protobuf's own library makes of a payload. */
final class Oracle {
  static final ObjectMapper JSON = new ObjectMapper();

  /** The message holds something on which Sluice differs from protobuf by design. */
  static final class StatedDifference extends Exception {
    private static final long serialVersionUID = 1L;
  }

  private final Descriptor root;
  private final ExtensionRegistry extensions;
  private final JsonFormat.TypeRegistry registry;
  private final JsonFormat.Printer printer;
  private boolean sawUnknownField;

  Oracle(ProtoSchema schema, boolean protoNames) {
    this.root = schema.message();
    this.extensions = Protos.extensions(schema);
    this.registry = JsonFormat.TypeRegistry.newBuilder().add(root).build();
    JsonFormat.Printer base =
        JsonFormat.printer().usingTypeRegistry(registry).alwaysPrintFieldsWithNoPresence();
    this.printer = protoNames ? base.preservingProtoFieldNames() : base;
  }

  /** The message, or empty if protobuf refuses the payload. */
  Optional<Message> parse(byte[] payload) throws StatedDifference {
    sawUnknownField = false;
    try {
      Message parsed =
          DynamicMessage.newBuilder(root).mergeFrom(trickle(payload), extensions).buildPartial();
      return Optional.of(settle(parsed)).filter(Oracle::isComplete);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Keeps Java off its fast path, which takes every ten-byte varint to be negative. */
  private static InputStream trickle(byte[] payload) {
    return new ByteArrayInputStream(payload) {
      @Override
      public synchronized int read(byte[] target, int offset, int length) {
        return super.read(target, offset, Math.min(length, 1));
      }
    };
  }

  /** Whether the last message keeps a field that the descriptor lacks. */
  boolean sawUnknownField() {
    return sawUnknownField;
  }

  /** The message's proto3 JSON, or empty if it has none. */
  Optional<JsonNode> toJson(Message message) {
    try {
      return Optional.of(JSON.readTree(printer.print(message)));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static boolean isComplete(Message message) {
    return message.findInitializationErrors().isEmpty();
  }

  /** Gives maps the meaning that generated code does; DynamicMessage keeps them as plain lists. */
  private Message settle(Message message) throws StatedDifference {
    refuseStatedDifferences(message);
    sawUnknownField |= !message.getUnknownFields().asMap().isEmpty();
    Message.Builder settled = message.toBuilder();
    for (FieldDescriptor field : Protos.fields(message.getDescriptorForType())) {
      if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
        continue;
      }
      if (field.isRepeated()) {
        Map<Object, Message> elements = new LinkedHashMap<>();
        for (Object value : (List<?>) message.getField(field)) {
          Message element = (Message) value;
          elements.put(field.isMapField() ? part(element, 1) : elements.size(), element);
        }
        settled.clearField(field);
        for (Message element : elements.values()) {
          settled.addRepeatedField(field, settle(element));
        }
      } else if (message.hasField(field) || isMapEntry(message.getDescriptorForType())) {
        settled.setField(field, settle((Message) message.getField(field)));
      }
    }
    return settled.buildPartial();
  }

  private void refuseStatedDifferences(Message message) throws StatedDifference {
    Descriptor type = message.getDescriptorForType();
    boolean differs = false;
    for (FieldDescriptor field : Protos.fields(type)) {
      boolean isEnum = field.getType() == FieldDescriptor.Type.ENUM;
      // An unknown number of a closed enum stays in its field.
      differs |=
          isEnum
              && !message.getUnknownFields().getField(field.getNumber()).getVarintList().isEmpty();
      if (isEnum || field.getType() == FieldDescriptor.Type.STRING) {
        String values = message.getField(field).toString();
        // Java replaces what is not UTF-8, loses a mask's capitals and prints any NullValue as
        // null.
        differs |=
            values.contains("\ufffd")
                || values.contains("UNKNOWN_ENUM_VALUE_NullValue")
                || (type.getName().equals("FieldMask") && !values.matches("\\[[a-z_., ]*]"));
      }
    }
    if (differs) {
      throw new StatedDifference();
    }
    if (type.getName().equals("Any") && message.getSerializedSize() > 0) {
      inspectAny((String) part(message, 1), (ByteString) part(message, 2));
    }
  }

  private void inspectAny(String url, ByteString content) throws StatedDifference {
    Descriptor type =
        url.contains("/") ? registry.find(url.substring(url.lastIndexOf('/') + 1)) : null;
    if (type == null) {
      throw new StatedDifference();
    }
    try {
      Message inner = DynamicMessage.parseFrom(type, trickle(content.toByteArray()));
      // JsonFormat parses it again, on the fast path.
      if (!inner.equals(DynamicMessage.parseFrom(type, content))) {
        throw new StatedDifference();
      }
      settle(inner);
    } catch (IOException e) {
      // The outer message still parses. It is toJson that refuses it.
    }
  }

  static boolean isMapEntry(Descriptor type) {
    return type.getOptions().getMapEntry();
  }

  static Object part(Message message, int number) {
    return message.getField(message.getDescriptorForType().findFieldByNumber(number));
  }

  /** Whether Sluice's JSON says what JsonFormat's does. */
  static boolean sameJson(JsonNode actual, JsonNode expected) {
    if (actual.isNumber() && expected.isNumber()) {
      // Java 17 may print a float with a digit too many.
      return actual.doubleValue() == expected.doubleValue()
          || (expected.isDouble()
              && actual.floatValue() == expected.floatValue()
              && Double.parseDouble(Float.toString(expected.floatValue()))
                  == expected.doubleValue());
    }
    if (actual.isArray() && expected.isArray()) {
      return actual.size() == expected.size()
          && IntStream.range(0, actual.size())
              .allMatch(i -> sameJson(actual.get(i), expected.get(i)));
    }
    if (actual.isObject() && expected.isObject()) {
      // JsonFormat leaves out a repeated extension with no elements.
      return expected.properties().stream()
              .allMatch(member -> sameJson(actual.path(member.getKey()), member.getValue()))
          && actual.properties().stream()
              .allMatch(
                  member ->
                      expected.has(member.getKey())
                          || (member.getKey().startsWith("ext")
                              && member.getValue().equals(JSON.createArrayNode())));
    }
    return actual.equals(expected);
  }
}
