package dev.sluice.io.local;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.sluice.io.Batch;
import dev.sluice.io.Message;
import dev.sluice.io.PubsubLimits;
import dev.sluice.io.Subscriber;
import dev.sluice.io.SubscriptionName;
import dev.sluice.io.TopicName;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads a local subscription up to where its topic ended at the start. A token is a range of bytes.
 */
final class LocalSubscriber implements Subscriber {
  private static final int BATCH_BYTES = 4 << 20;

  private final Path cursorFile;
  private final Closeable claim;
  private final TopicFile.Reader messages;
  private final long endOffset;
  private Cursor cursor;

  LocalSubscriber(
      LocalFolder folder, SubscriptionName subscription, TopicName topic, Closeable claim)
      throws IOException {
    TopicFile.Header header =
        folder.topic(topic).header().orElse(new TopicFile.Header(0, TopicFile.HEADER_BYTES, 0));
    this.cursorFile = folder.cursor(subscription);
    this.claim = claim;
    this.cursor = Cursor.savedOrNew(cursorFile, topic, header.identity());
    this.messages = folder.topic(topic).readFrom(cursor.offset());
    this.endOffset = header.endOffset();
  }

  @Override
  public List<Delivery> pull() throws IOException {
    RangeSet<Long> acknowledged = cursor.acknowledgedAhead();
    Batch<Delivery> batch = new Batch<>(BATCH_BYTES);
    for (boolean full = false; !full && messages.offset() < endOffset; ) {
      long offset = messages.offset();
      Message message = requireNonNull(messages.next(null));
      full =
          !acknowledged.contains(offset)
              && batch.add(
                  new Delivery(message, offset + "-" + messages.offset()),
                  PubsubLimits.size(message));
    }
    return batch.take();
  }

  @Override
  public void acknowledge(List<Delivery> deliveries) throws IOException {
    if (deliveries.isEmpty()) {
      return;
    }
    RangeSet<Long> acknowledged = cursor.acknowledgedAhead();
    for (Delivery delivery : deliveries) {
      List<String> ends = Splitter.on('-').splitToList(delivery.token());
      acknowledged.add(Range.closedOpen(Long.parseLong(ends.get(0)), Long.parseLong(ends.get(1))));
    }
    cursor = cursor.withAcknowledgedAhead(acknowledged);
    cursor.save(cursorFile);
  }

  @Override
  public void close() throws IOException {
    try (claim) {
      messages.close();
    }
  }
}
