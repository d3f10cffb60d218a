package dev.sluice.io;

import dev.sluice.table.RefusedException;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Pub/Sub topic's full name. */
public record TopicName(String project, String id) implements Serializable {
  private static final Pattern NAME =
      Pattern.compile(
          "projects/([a-z][-a-z0-9:.]{0,62})/(\\w+)/((?!goog)[A-Za-z][-\\w.~+%]{0,254})");

  public static TopicName parse(String name) {
    Matcher parts = match(name, "topic");
    return new TopicName(parts.group(1), parts.group(3));
  }

  /** Topics and subscriptions are named by the same rules. */
  static Matcher match(String name, String kind) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches() || !parts.group(2).equals(kind + "s")) {
      throw new RefusedException(
          "\"%s\" is not a %s name; write projects/PROJECT/%ss/ID, where ID starts with a letter"
              .formatted(name, kind, kind));
    }
    return parts;
  }

  @Override
  public String toString() {
    return "projects/" + project + "/topics/" + id;
  }
}
