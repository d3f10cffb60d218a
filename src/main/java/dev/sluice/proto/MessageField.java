package dev.sluice.proto;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.sluice.table.JsonText;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field with everything resolved that plans need for each value. */
final class MessageField {
  /** What a cell of {@link ParsedMessage} holds for the field. */
  enum Kind {
    /** A long: any integer type but the unsigned 64-bit ones. */
    SIGNED,
    UNSIGNED,
    /** A float's bits. */
    FLOAT,
    /** A double's bits. */
    DOUBLE,
    BOOL,
    ENUM,
    /** A span of the payload. */
    STRING,
    BYTES,
    /** A frame. */
    MESSAGE
  }

  final FieldDescriptor descriptor;
  final FieldDescriptor.Type type;
  final Kind kind;
  final int index;
  final int tag;

  /** The tag of a packed run of values, or just {@link #tag} where they cannot be packed. */
  final int packedTag;

  /** The tag of a scalar that is neither repeated nor in a oneof, the commonest case; else 0. */
  final int plainTag;

  final boolean repeated;
  final boolean map;
  final boolean hasPresence;
  final boolean needsUtf8;

  /** The frame's cell that says which member of this field's oneof is set, or -1. */
  final int oneofCell;

  /** The name of its inferred column and of its key in JSON. */
  final String name;

  final byte[] jsonKey;
  private final @Nullable EnumNames enumNames;
  private final List<String> names;
  private final MessageTypes types;
  private final long keptBits;
  private final int zigZag;
  private final int signShift;
  private final long truthBits;
  private @Nullable MessageType messageType;

  MessageField(
      FieldDescriptor descriptor,
      int index,
      int oneofCell,
      String name,
      String jsonKey,
      MessageTypes types) {
    this.descriptor = descriptor;
    this.type = descriptor.getType();
    this.kind = kindOf(type);
    this.index = index;
    this.tag = descriptor.getNumber() << 3 | descriptor.getLiteType().getWireType();
    this.packedTag =
        descriptor.isPackable()
            ? descriptor.getNumber() << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED
            : tag;
    this.repeated = descriptor.isRepeated();
    this.map = descriptor.isMapField();
    // A map entry always has a key and a value, whatever the file's syntax.
    this.hasPresence =
        descriptor.hasPresence() && !descriptor.getContainingType().getOptions().getMapEntry();
    this.needsUtf8 = descriptor.needsUtf8Check();
    this.oneofCell = oneofCell;
    this.plainTag = repeated || oneofCell >= 0 || kind == Kind.MESSAGE ? 0 : tag;
    this.name = name;
    this.jsonKey = JsonText.key(jsonKey);
    this.enumNames = kind == Kind.ENUM ? types.of(descriptor.getEnumType()) : null;
    this.names =
        Stream.of(
                jsonKey,
                name,
                descriptor.getJsonName(),
                descriptor.getName(),
                qualifiedKey(descriptor))
            .distinct()
            .toList();
    this.types = types;
    this.keptBits =
        switch (type) {
          case UINT32, FIXED32, SINT32 -> 0xFFFFFFFFL;
          default -> -1;
        };
    this.zigZag =
        type == FieldDescriptor.Type.SINT32 || type == FieldDescriptor.Type.SINT64 ? 1 : 0;
    this.signShift = type == FieldDescriptor.Type.INT32 || kind == Kind.ENUM ? Integer.SIZE : 0;
    this.truthBits = kind == Kind.BOOL ? ~1L : 0;
  }

  /**
   * The cell for a varint or 32-bit value. It is arithmetic, as a switch on the type is
   * mispredicted.
   */
  long decode(long raw) {
    long value = ((raw & keptBits) >>> zigZag) ^ -(raw & zigZag);
    return (raw & truthBits) == 0 ? value << signShift >> signShift : 1;
  }

  private static Kind kindOf(FieldDescriptor.Type type) {
    return switch (type) {
      case INT32, INT64, SINT32, SINT64, SFIXED32, SFIXED64, UINT32, FIXED32 -> Kind.SIGNED;
      case UINT64, FIXED64 -> Kind.UNSIGNED;
      case FLOAT -> Kind.FLOAT;
      case DOUBLE -> Kind.DOUBLE;
      case BOOL -> Kind.BOOL;
      case ENUM -> Kind.ENUM;
      case STRING -> Kind.STRING;
      case BYTES -> Kind.BYTES;
      case MESSAGE, GROUP -> Kind.MESSAGE;
    };
  }

  /** Resolved on first use, since types may hold each other. */
  MessageType messageType() {
    if (messageType == null) {
      messageType = types.of(descriptor.getMessageType());
    }
    return messageType;
  }

  EnumNames enumNames() {
    return requireNonNull(enumNames);
  }

  WellKnown wellKnown() {
    return kind == Kind.MESSAGE ? messageType().wellKnown : WellKnown.NONE;
  }

  /** The field that holds the value: this one, or the one inside a wrapper. */
  MessageField unwrapped() {
    return wellKnown() == WellKnown.WRAPPER ? messageType().fields[0] : this;
  }

  boolean isInteger() {
    return kind == Kind.SIGNED || kind == Kind.UNSIGNED;
  }

  /** Every name that a column or key may use for it, its own first. */
  List<String> names() {
    return names;
  }

  /** Whether its JSON may be a null that is a value, not the lack of one. */
  boolean takesJsonNull() {
    return wellKnown() == WellKnown.VALUE || (kind == Kind.ENUM && enumNames().isNullValue());
  }

  /** The key that proto3 JSON gives an extension. It tells apart fields that share a name. */
  static String qualifiedKey(FieldDescriptor field) {
    return "[" + field.getFullName() + "]";
  }

  /** The type as a {@code .proto} file would spell it. */
  String typeText() {
    if (map) {
      return "map";
    }
    String element =
        kind == Kind.MESSAGE
            ? descriptor.getMessageType().getFullName()
            : type.name().toLowerCase(Locale.ROOT);
    return repeated ? "repeated " + element : element;
  }
}
