package dev.sluice.proto;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Applies protobuf's wire rules to a payload, filling a {@link ParsedMessage}. For one thread. */
final class WireParser {
  /** Protobuf's own limit. */
  static final int MAX_DEPTH = 100;

  static final String TOO_DEEP = "it is nested past the limit of " + MAX_DEPTH + " levels";

  private static final int NO_END_TAG = 0;

  final ParsedMessage message = new ParsedMessage();

  final WireCursor in = new WireCursor();

  /** The cells of maps with several entries; complemented where the keys are text. */
  private int[] maps = new int[16];

  private int mapCount;
  private boolean mayLackRequired;
  private @Nullable MessageType unknownIn;
  private int unknownTag;

  /** Forgets the last payload, and puts the cursor at the start of this one. */
  void begin(byte[] payload) {
    message.reset(payload);
    in.bytes = payload;
    in.position = 0;
    unknownIn = null;
  }

  /** Parses a whole payload, and returns its frame. */
  int parse(MessageType type, byte[] payload) {
    begin(payload);
    try {
      return parseSpan(type, ParsedMessage.span(0, payload.length), 0);
    } catch (MalformedMessageException e) {
      boolean json =
          payload.length > 1
              && payload[0] == '{'
              && (payload[1] == '"' || Character.isWhitespace(payload[1]));
      throw new MalformedMessageException(
          "not a valid "
              + type.descriptor.getFullName()
              + ": "
              + e.getMessage()
              + (json ? "; it looks like JSON, so publish the binary encoding" : ""));
    }
  }

  /** Parses a message that lies in a bytes field of the current payload, such as an Any's. */
  int parseSpan(MessageType type, long span, int depth) {
    mapCount = 0;
    mayLackRequired = false;
    in.position = ParsedMessage.offset(span);
    int frame = message.allocate(type.frameSize);
    readFields(type, frame, in.position + ParsedMessage.length(span), depth, NO_END_TAG);
    for (int i = 0; i < mapCount; i++) {
      MapKeys.deduplicate(message, message.get(maps[i] < 0 ? ~maps[i] : maps[i]), maps[i] < 0);
    }
    // Last, as a later part of a message may bring what an earlier one lacked, or replace it.
    String missing = mayLackRequired ? missingRequired(type, frame) : null;
    if (missing != null) {
      throw new MalformedMessageException("required field " + missing + " is missing");
    }
    return frame;
  }

  boolean hasUnknownField() {
    return unknownIn != null;
  }

  /** Describes the payload's first field that the descriptor lacks, or returns null. */
  @Nullable String unknownField() {
    if (unknownIn == null) {
      return null;
    }
    int number = WireFormat.getTagFieldNumber(unknownTag);
    MessageField declared = unknownIn.field(number);
    String what =
        declared == null
            ? ", which the descriptor lacks"
            : " in another wire type than "
                + declared.descriptor.getName()
                + " ("
                + declared.typeText()
                + ") takes";
    return unknownIn.descriptor.getFullName()
        + " has field "
        + number
        + what
        + "; update the file at protoSchemaPath";
  }

  private void readFields(MessageType type, int frame, int limit, int depth, int endTag) {
    checkDepth(depth);
    int lastTag = NO_END_TAG;
    while (in.position < limit) {
      int tag = in.smallVarint(limit);
      MessageField field = type.field(tag >>> 3);
      if (field != null && tag == field.plainTag) {
        message.set(frame + field.index, readScalar(field, tag, limit));
      } else if (field != null && tag == field.tag) {
        int cell = frame + field.index;
        if (field.oneofCell >= 0) {
          chooseInOneof(frame, field);
        }
        long value =
            field.kind == MessageField.Kind.MESSAGE
                ? readMessage(field, cell, limit, depth + 1)
                : readScalar(field, tag, limit);
        if (field.repeated) {
          message.append(cell, value);
        } else {
          message.set(cell, value);
        }
      } else if (field != null && tag == field.packedTag) {
        readPacked(field, frame + field.index, limit);
      } else if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_END_GROUP) {
        lastTag = tag;
        break;
      } else {
        skipUnknown(type, tag, limit, depth);
      }
    }
    if (lastTag != endTag) {
      throw unmatchedGroup();
    }
    for (MessageField field : type.requiredFields) {
      mayLackRequired |= !message.has(frame + field.index);
    }
  }

  /** Goes by the tag, which is at hand, so that a wrong guess of the processor's costs little. */
  long readScalar(MessageField field, int tag, int limit) {
    int wireType = WireFormat.getTagWireType(tag);
    if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
      return readSpan(field, limit);
    }
    if (wireType == WireFormat.WIRETYPE_VARINT) {
      return field.decode(in.varint(limit));
    }
    return wireType == WireFormat.WIRETYPE_FIXED64
        ? in.fixed64(limit)
        : field.decode(in.fixed32(limit));
  }

  private long readSpan(MessageField field, int limit) {
    int length = in.length(limit);
    if (length == 0) {
      return 0;
    }
    int offset = in.skip(length, limit);
    if (field.kind == MessageField.Kind.BYTES || in.isUtf8(offset, length)) {
      return ParsedMessage.span(offset, length);
    }
    if (field.needsUtf8) {
      throw in.malformed("string field " + field.descriptor.getFullName() + " is not UTF-8");
    }
    return ParsedMessage.spanOfBadText(offset, length);
  }

  /** A singular message that comes again is read into the same frame, which merges the two. */
  private int readMessage(MessageField field, int cell, int limit, int depth) {
    MessageType type = field.messageType();
    int frame =
        !field.repeated && message.has(cell)
            ? (int) message.get(cell)
            : message.allocate(type.frameSize);
    if (field.type == FieldDescriptor.Type.GROUP) {
      readFields(type, frame, limit, depth, endTagOf(field.tag));
    } else {
      int length = in.length(limit);
      readFields(type, frame, in.position + length, depth, NO_END_TAG);
    }
    if (field.map) {
      finishMapEntry(type, frame, cell);
    }
    return frame;
  }

  private void finishMapEntry(MessageType entry, int frame, int mapCell) {
    MessageField value = entry.fields[1];
    if (value.kind == MessageField.Kind.MESSAGE && !message.has(frame + 1)) {
      message.set(frame + 1, message.allocate(value.messageType().frameSize));
      mayLackRequired |= value.messageType().requiredFields.length > 0;
    }
    long list = message.get(mapCell);
    boolean secondEntry = list != 0 && message.next(ParsedMessage.first(list)) == 0;
    if (secondEntry) {
      maps = mapCount < maps.length ? maps : Arrays.copyOf(maps, 2 * mapCount);
      maps[mapCount++] = entry.fields[0].kind == MessageField.Kind.STRING ? ~mapCell : mapCell;
    }
  }

  private void readPacked(MessageField field, int cell, int limit) {
    int length = in.length(limit);
    int end = in.position + length;
    while (in.position < end) {
      message.append(cell, readScalar(field, field.tag, end));
    }
  }

  private void chooseInOneof(int frame, MessageField field) {
    int choice = frame + field.oneofCell;
    if (message.has(choice) && message.get(choice) != field.index) {
      message.clear(frame + (int) message.get(choice));
    }
    message.set(choice, field.index);
  }

  private void skipUnknown(MessageType type, int tag, int limit, int depth) {
    if (unknownIn == null) {
      unknownIn = type;
      unknownTag = tag;
    }
    skip(tag, limit, depth);
  }

  private void skip(int tag, int limit, int depth) {
    if (WireFormat.getTagFieldNumber(tag) == 0) {
      throw in.malformed("a field has the number 0");
    }
    switch (WireFormat.getTagWireType(tag)) {
      case WireFormat.WIRETYPE_VARINT -> in.varint(limit);
      case WireFormat.WIRETYPE_FIXED64 -> in.skip(Long.BYTES, limit);
      case WireFormat.WIRETYPE_FIXED32 -> in.skip(Integer.BYTES, limit);
      case WireFormat.WIRETYPE_LENGTH_DELIMITED -> in.skip(in.length(limit), limit);
      case WireFormat.WIRETYPE_START_GROUP -> {
        checkDepth(depth + 1);
        for (int next = (int) in.varint(limit);
            next != endTagOf(tag);
            next = (int) in.varint(limit)) {
          skip(next, limit, depth + 1);
        }
      }
      case WireFormat.WIRETYPE_END_GROUP -> throw unmatchedGroup();
      default -> throw in.malformed("there is no wire type " + WireFormat.getTagWireType(tag));
    }
  }

  static int endTagOf(int startTag) {
    return (startTag & ~7) | WireFormat.WIRETYPE_END_GROUP;
  }

  private MalformedMessageException unmatchedGroup() {
    return in.malformed("a group's start and end do not match");
  }

  private void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw in.malformed(TOO_DEEP);
    }
  }

  /** The path of the first required field that is not set, or null. */
  private @Nullable String missingRequired(MessageType type, int frame) {
    for (MessageField field : type.fields) {
      int cell = frame + field.index;
      if (!message.has(cell)) {
        if (field.descriptor.isRequired()) {
          return field.descriptor.getName();
        }
      } else if (field.kind == MessageField.Kind.MESSAGE) {
        String below = missingBelow(field, message.get(cell));
        if (below != null) {
          return field.descriptor.getName() + below;
        }
      }
    }
    return null;
  }

  private @Nullable String missingBelow(MessageField field, long value) {
    if (!field.repeated) {
      String path = missingRequired(field.messageType(), (int) value);
      return path == null ? null : "." + path;
    }
    int index = 0;
    for (int at = ParsedMessage.first(value); at != 0; at = message.next(at), index++) {
      String path = missingRequired(field.messageType(), (int) message.get(at));
      if (path != null) {
        return "[" + index + "]." + path;
      }
    }
    return null;
  }
}
