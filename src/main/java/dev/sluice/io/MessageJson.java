package dev.sluice.io;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.sluice.table.BadValueException;
import dev.sluice.table.RefusedException;
import dev.sluice.table.TimeText;
import dev.sluice.table.Times;
import dev.sluice.table.Values;
import java.util.LinkedHashMap;
import java.util.Map;

/** Messages in the JSON shape of Pub/Sub's REST API. */
public final class MessageJson {
  private MessageJson() {}

  public static ObjectNode toJson(Message message) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("data", message.data());
    message.attributes().forEach(json.putObject("attributes")::put);
    if (!message.id().isEmpty()) {
      json.put("messageId", message.id());
    }
    if (message.publishTime() != null) {
      json.put("publishTime", message.publishTime().toString());
    }
    return json;
  }

  /** Also takes the {@code {"message": ...}} wrapper of pulled and pushed messages. */
  public static Message fromJson(JsonNode wrapped) {
    JsonNode json = wrapped.path("message").isObject() ? wrapped.path("message") : wrapped;
    JsonNode attributeJson = json.path("attributes");
    if (!json.path("data").isTextual() && !(attributeJson.isObject() && !json.hasNonNull("data"))) {
      throw new RefusedException("expected {\"data\": BASE64, \"attributes\": {...}}");
    }
    if (json.hasNonNull("attributes")
        && (!attributeJson.isObject() || Iterables.any(attributeJson, JsonNode::isContainerNode))) {
      throw new RefusedException("\"attributes\" must be an object of strings");
    }
    Map<String, String> attributes = new LinkedHashMap<>();
    attributeJson
        .properties()
        .forEach(entry -> attributes.put(entry.getKey(), entry.getValue().asText("")));
    String time = json.path("publishTime").asText(json.path("publish_time").asText(""));
    try {
      return new Message(
          Values.parseBase64(json.path("data").asText("")),
          attributes,
          json.path("messageId").asText(json.path("message_id").asText("")),
          time.isEmpty() ? null : Times.toInstant(TimeText.epochMicros(time)),
          null);
    } catch (BadValueException e) {
      throw new RefusedException(e.getMessage(), e);
    }
  }
}
