package dev.sluice.fake;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.fake.FakePubsub.Message;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The unacknowledged messages of one subscription. */
final class Backlog {
  private static final long SWEEP_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

  record Lease(String ackId, Message message, long deadlineNanos) {}

  final String topic;
  final int ackDeadlineSeconds;
  private final Map<String, Message> waiting = new LinkedHashMap<>();
  private final Map<String, Lease> leased = new LinkedHashMap<>();
  private long deliveries;
  private long lastSweepNanos = System.nanoTime();

  Backlog(String topic, int ackDeadlineSeconds) {
    this.topic = topic;
    this.ackDeadlineSeconds = ackDeadlineSeconds;
  }

  static String messageId(String ackId) {
    HttpError.require(ackId.matches("ack-\\d+-\\d+"), "You have passed an invalid ack ID");
    return ackId.substring(ackId.lastIndexOf('-') + 1);
  }

  synchronized void offer(Message message) {
    leased.remove(message.messageId());
    waiting.put(message.messageId(), message);
    notifyAll();
  }

  /** Waits a little for a message, as the service may, but promises none. */
  @SuppressWarnings("WaitNotInLoop")
  synchronized void awaitBriefly() {
    try {
      if (waiting.isEmpty()) {
        wait(200);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized List<Lease> pull(int maxMessages, long maxBytes) {
    long now = System.nanoTime();
    // Clients poll in a tight loop, and a sweep visits every lease.
    if (now - lastSweepNanos > SWEEP_INTERVAL_NANOS) {
      lastSweepNanos = now;
      leased.values().stream()
          .filter(lease -> lease.deadlineNanos() - now <= 0)
          .toList()
          .forEach(lease -> offer(lease.message()));
    }
    List<Lease> pulled = new ArrayList<>();
    long bytes = 0;
    Iterator<Message> next = waiting.values().iterator();
    while (next.hasNext() && pulled.size() < maxMessages && bytes < maxBytes) {
      Message message = next.next();
      next.remove();
      bytes += message.data().length;
      deliveries++;
      String ackId = "ack-" + deliveries + "-" + message.messageId();
      Lease lease = new Lease(ackId, message, now + SECONDS.toNanos(ackDeadlineSeconds));
      leased.put(message.messageId(), lease);
      pulled.add(lease);
    }
    return pulled;
  }

  synchronized void acknowledge(String messageId) {
    leased.remove(messageId);
    waiting.remove(messageId);
  }

  synchronized void modifyDeadline(String ackId, int seconds) {
    String messageId = messageId(ackId);
    Lease lease = leased.get(messageId);
    if (lease == null || !lease.ackId().equals(ackId)) {
      return;
    }
    if (seconds == 0) {
      offer(lease.message());
    } else {
      long deadlineNanos = System.nanoTime() + SECONDS.toNanos(seconds);
      leased.put(messageId, new Lease(ackId, lease.message(), deadlineNanos));
    }
  }

  synchronized List<Message> expireLeases() {
    List<Message> expired = leased.values().stream().map(Lease::message).toList();
    expired.forEach(this::offer);
    return expired;
  }

  synchronized int size() {
    return waiting.size() + leased.size();
  }
}
