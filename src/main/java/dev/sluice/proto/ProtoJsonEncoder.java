package dev.sluice.proto;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Splitter;
import com.google.protobuf.WireFormat;
import dev.sluice.table.BadValueException;
import dev.sluice.table.ByteSink;
import dev.sluice.table.JsonReaders;
import dev.sluice.table.JsonText;
import dev.sluice.table.TimeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Encodes proto3 JSON in the wire format, for a column that wants a message's parts where a UDF
 * gave its JSON. It takes any type, as an Any may hold any. For one thread.
 */
final class ProtoJsonEncoder {
  private static final String TYPE_KEY = "@type";

  private final MessageTypes types;
  private final ByteSink wire = JsonText.newScratch();
  private final ByteSink anyJson = JsonText.newScratch();
  private final ScalarEncoder scalars = new ScalarEncoder(wire);
  private @Nullable String outerTypeUrl;

  ProtoJsonEncoder(MessageTypes types) {
    this.types = types;
  }

  /** Consumes the current value. */
  byte[] encode(MessageType type, JsonParser in) throws IOException {
    wire.clear();
    if (type.wellKnown == WellKnown.ANY) {
      outerAny(type, in);
    } else {
      message(type, in, 0);
    }
    return wire.toByteArray();
  }

  private void message(MessageType type, JsonParser in, int depth) throws IOException {
    if (depth > WireParser.MAX_DEPTH) {
      throw new BadValueException(WireParser.TOO_DEEP);
    }
    switch (type.wellKnown) {
      case NONE, DATE, TIME_OF_DAY, DECIMAL, LAT_LNG -> {
        expect(JsonToken.START_OBJECT, "an object", in);
        members(type, in, depth);
      }
      case TIMESTAMP -> {
        Instant instant = TimeText.instant(text(in));
        secondsAndNanos(type, instant.getEpochSecond(), instant.getNano());
      }
      case DURATION -> {
        BigDecimal seconds = Durations.parse(text(in));
        secondsAndNanos(
            type,
            seconds.longValue(),
            seconds.remainder(BigDecimal.ONE).movePointRight(9).intValue());
      }
      case FIELD_MASK -> {
        for (String path : Splitter.on(',').omitEmptyStrings().split(text(in))) {
          int mark = open(type.fields[0].tag);
          FieldMasks.putProtoPath(wire, JsonText.utf8(path));
          wire.closeLength(mark);
        }
      }
      case WRAPPER, STRUCT, LIST_VALUE -> field(type.fields[0], in, depth);
      case VALUE -> field(type.fields[valueMember(in.currentToken())], in, depth);
      case ANY -> innerAny(type, in, depth);
    }
  }

  private static int valueMember(JsonToken token) {
    return switch (token) {
      case VALUE_NULL -> 0;
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> 1;
      case VALUE_TRUE, VALUE_FALSE -> 3;
      case START_OBJECT -> 4;
      case START_ARRAY -> 5;
      default -> 2;
    };
  }

  private void secondsAndNanos(MessageType type, long seconds, int nanos) {
    scalars.putField(type.fields[0], seconds);
    scalars.putField(type.fields[1], nanos);
  }

  /** Reads the rest of the current object. */
  private void members(MessageType type, JsonParser in, int depth) throws IOException {
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      MessageField field = type.field(key).orElse(null);
      boolean isNull = in.nextToken() == JsonToken.VALUE_NULL;
      try {
        if (field == null) {
          skipUnknown(type, key, in);
        } else if (!isNull || (!field.repeated && field.takesJsonNull())) {
          field(field, in, depth);
        }
      } catch (BadValueException e) {
        throw e.inField(key);
      }
    }
  }

  private void skipUnknown(MessageType type, String key, JsonParser in) throws IOException {
    if (!key.equals(TYPE_KEY) && !types.settings.ignoreUnknownValues()) {
      throw new BadValueException(type.descriptor.getFullName() + " has no such field");
    }
    in.skipChildren();
  }

  private void field(MessageField field, JsonParser in, int depth) throws IOException {
    if (field.map) {
      expect(JsonToken.START_OBJECT, "an object", in);
      while (in.nextToken() != JsonToken.END_OBJECT) {
        int mark = open(field.tag);
        value(field.messageType().fields[0], in, depth + 1);
        in.nextToken();
        value(field.messageType().fields[1], in, depth + 1);
        wire.closeLength(mark);
      }
    } else if (field.repeated) {
      expect(JsonToken.START_ARRAY, "an array", in);
      elements(field, in, depth);
    } else {
      value(field, in, depth);
    }
  }

  private void elements(MessageField field, JsonParser in, int depth) throws IOException {
    if (!field.descriptor.isPacked()) {
      while (in.nextToken() != JsonToken.END_ARRAY) {
        value(field, in, depth);
      }
    } else if (in.nextToken() != JsonToken.END_ARRAY) {
      int mark = open(field.packedTag);
      do {
        scalars.putPacked(field, in);
      } while (in.nextToken() != JsonToken.END_ARRAY);
      wire.closeLength(mark);
    }
  }

  private void value(MessageField field, JsonParser in, int depth) throws IOException {
    if (field.kind != MessageField.Kind.MESSAGE) {
      scalars.putField(field, in);
    } else if (WireFormat.getTagWireType(field.tag) == WireFormat.WIRETYPE_START_GROUP) {
      scalars.putTag(field.tag);
      message(field.messageType(), in, depth + 1);
      scalars.putTag(WireParser.endTagOf(field.tag));
    } else {
      int mark = open(field.tag);
      message(field.messageType(), in, depth + 1);
      wire.closeLength(mark);
    }
  }

  /** Reads the object twice, as its type may come last, or as {@code typeUrl}. */
  private void outerAny(MessageType any, JsonParser in) throws IOException {
    anyJson.clear();
    JsonText.copy(in, anyJson);
    outerTypeUrl = null;
    JsonText.parse(anyJson.array(), 0, anyJson.size(), this::findTypeUrl);
    JsonText.parse(anyJson.array(), 0, anyJson.size(), again -> any(any, outerTypeUrl, again, 0));
  }

  private void findTypeUrl(JsonParser in) throws IOException {
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      outerTypeUrl = key.equals(TYPE_KEY) ? text(in) : outerTypeUrl;
      in.skipChildren();
    }
  }

  /** Reading twice at every level would multiply the work, so here the type must come first. */
  private void innerAny(MessageType any, JsonParser in, int depth) throws IOException {
    expect(JsonToken.START_OBJECT, "an object", in);
    String key = in.nextFieldName();
    if (TYPE_KEY.equals(key)) {
      in.nextToken();
      any(any, text(in), in, depth);
    } else if (key != null) {
      throw new BadValueException("an Any inside an Any needs \"@type\" as its first key");
    }
  }

  private void any(MessageType any, @Nullable String typeUrl, JsonParser in, int depth)
      throws IOException {
    MessageType type = null;
    if (typeUrl != null) {
      scalars.putField(any.fields[0], JsonText.utf8(typeUrl));
      type = types.forUrl(typeUrl);
    }
    if (type == null) {
      members(any, in, depth);
      return;
    }
    int start = wire.size();
    int mark = open(any.fields[1].tag);
    if (type.wellKnown.hasOwnJson()) {
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        in.nextToken();
        if (key.equals("value")) {
          message(type, in, depth + 1);
        } else {
          skipUnknown(type, key, in);
        }
      }
    } else {
      members(type, in, depth + 1);
    }
    if (wire.size() == mark) {
      wire.truncate(start);
    } else {
      wire.closeLength(mark);
    }
  }

  private int open(int tag) {
    scalars.putTag(tag);
    return wire.openLength();
  }

  private static String text(JsonParser in) throws IOException {
    expect(JsonToken.VALUE_STRING, "a string", in);
    return in.getText();
  }

  private static void expect(JsonToken token, String what, JsonParser in) throws IOException {
    if (in.currentToken() != token) {
      throw new BadValueException("expected " + what + ", not " + JsonReaders.describe(in));
    }
  }
}
