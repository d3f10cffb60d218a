package dev.sluice.io;

import java.io.Serializable;
import java.util.regex.Matcher;

/** A Pub/Sub subscription's full name. */
public record SubscriptionName(String project, String id) implements Serializable {
  public static SubscriptionName parse(String name) {
    Matcher parts = TopicName.match(name, "subscription");
    return new SubscriptionName(parts.group(1), parts.group(3));
  }

  @Override
  public String toString() {
    return "projects/" + project + "/subscriptions/" + id;
  }
}
