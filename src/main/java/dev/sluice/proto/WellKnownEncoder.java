package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import com.google.protobuf.util.JsonFormat;
import dev.sluice.table.BadValueException;
import dev.sluice.table.ByteSink;
import dev.sluice.table.ColumnType;
import dev.sluice.table.Decimals;
import dev.sluice.table.Floats;
import dev.sluice.table.JsonReaders;
import dev.sluice.table.JsonText;
import dev.sluice.table.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** Encodes the proto3 JSON of a well-known type in the wire format. */
final class WellKnownEncoder {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final MessageTypes types;
  private final ByteSink json = JsonText.newScratch();
  private final Supplier<JsonFormat.Parser> anyParser;

  WellKnownEncoder(MessageTypes types) {
    this.types = types;
    this.anyParser =
        Suppliers.memoize(
            () ->
                JsonFormat.parser()
                    .usingTypeRegistry(
                        JsonFormat.TypeRegistry.newBuilder().add(types.pool.messages()).build()));
  }

  /** Consumes the current value: a string or an object, as the type's JSON has it. */
  byte[] encode(MessageType type, JsonParser in) throws IOException {
    String what = JsonReaders.describe(in);
    try {
      return switch (type.wellKnown) {
        case TIMESTAMP -> {
          Instant instant = Instant.parse(in.getText());
          yield Timestamp.newBuilder()
              .setSeconds(instant.getEpochSecond())
              .setNanos(instant.getNano())
              .build()
              .toByteArray();
        }
        case DURATION -> Durations.parse(in.getText()).toByteArray();
        case FIELD_MASK -> FieldMaskUtil.fromJsonString(in.getText()).toByteArray();
        case ANY -> any(in);
        default -> flatMessage(type, in);
      };
    } catch (ParseException
        | DateTimeException
        | IllegalArgumentException
        | ArithmeticException
        | InvalidProtocolBufferException e) {
      throw new BadValueException(
          what + " is not the JSON of a " + type.descriptor.getFullName() + ": " + e.getMessage());
    }
  }

  /** The google.type messages hold only int32, double and string fields. */
  private static byte[] flatMessage(MessageType type, JsonParser in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 64);
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      MessageField field = type.field(key).orElse(null);
      if (field == null || in.nextToken().isStructStart()) {
        throw new IllegalArgumentException(
            "it has no such value as " + BadValueException.quote(key));
      }
      if (in.currentToken() != JsonToken.VALUE_NULL) {
        int number = field.descriptor.getNumber();
        switch (field.kind) {
          case STRING -> out.writeString(number, in.getText());
          case DOUBLE -> out.writeDouble(number, Floats.parse(in.getText()));
          default ->
              out.writeInt32(
                  number, Decimals.parse(in.getText(), ColumnType.INTEGER).intValueExact());
        }
      }
    }
    out.flush();
    return bytes.toByteArray();
  }

  /**
   * For tables that Google's template made, where an Any is RECORD&lt;typeUrl, value&gt;. Only here
   * does a plan call JsonFormat, since the column wants the bytes of a message that a UDF gave as
   * JSON.
   */
  private byte[] any(JsonParser in) throws IOException {
    json.clear();
    JsonText.copy(in, json);
    JsonNode object = JSON.readTree(json.array(), 0, json.size());
    Any.Builder any = Any.newBuilder();
    if (object.has("@type") && types.forUrl(object.path("@type").asText()) != null) {
      anyParser.get().merge(new String(json.array(), 0, json.size(), UTF_8), any);
      return any.build().toByteArray();
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      switch (member.getKey()) {
        case "@type", "typeUrl", "type_url" -> any.setTypeUrl(member.getValue().asText());
        case "value" ->
            any.setValue(ByteString.copyFrom(Values.parseBase64(member.getValue().asText())));
        default ->
            throw new IllegalArgumentException(
                "the schema lacks its type, so it can hold only \"value\" in base64");
      }
    }
    return any.build().toByteArray();
  }
}
