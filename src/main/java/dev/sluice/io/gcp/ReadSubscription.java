package dev.sluice.io.gcp;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.sluice.io.Message;
import dev.sluice.io.MessageCoder;
import dev.sluice.io.SubscriptionName;
import java.time.Instant;
import java.util.Map;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubIO;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/** Reads a subscription through PubsubIO, for which Dataflow substitutes its own connector. */
final class ReadSubscription extends PTransform<PBegin, PCollection<Message>> {
  private static final long serialVersionUID = 1L;

  private final SubscriptionName subscription;

  ReadSubscription(SubscriptionName subscription) {
    this.subscription = subscription;
  }

  @Override
  public PCollection<Message> expand(PBegin begin) {
    return begin
        .apply(
            "Pull",
            PubsubIO.readMessagesWithAttributesAndMessageId()
                .fromSubscription(subscription.toString()))
        .apply("ToMessage", ParDo.of(new ToMessageFn()))
        .setCoder(MessageCoder.INSTANCE);
  }

  static final class ToMessageFn extends DoFn<PubsubMessage, Message> {
    private static final long serialVersionUID = 1L;

    /** With no timestamp attribute, PubsubIO stamps an element with its publish time. */
    @ProcessElement
    public void convert(
        @Element PubsubMessage message,
        @Timestamp org.joda.time.Instant publishTime,
        OutputReceiver<Message> out) {
      out.output(
          new Message(
              message.getPayload(),
              requireNonNullElse(message.getAttributeMap(), Map.of()),
              Strings.nullToEmpty(message.getMessageId()),
              Instant.ofEpochMilli(publishTime.getMillis()),
              null));
    }
  }
}
