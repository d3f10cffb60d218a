package dev.sluice.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.pubsub.model.PublishRequest;
import com.google.api.services.pubsub.model.PubsubMessage;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubClient.IncomingMessage;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubClient.SubscriptionPath;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubJsonClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FakePubsubTest {
  private static final String TOPIC = "projects/my-project/topics/orders";
  private static final String SUBSCRIPTION = "projects/my-project/subscriptions/orders";
  private static final SubscriptionPath PATH = PubsubClient.subscriptionPathFromPath(SUBSCRIPTION);

  @AutoClose private final FakePubsub fake = new FakePubsub();
  private final Pubsub.Projects rest =
      new Pubsub.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
          .setRootUrl(fake.url())
          .setApplicationName("test")
          .build()
          .projects();
  private PubsubClient beam;

  @BeforeEach
  void connect() throws IOException {
    fake.createTopic(TOPIC);
    fake.createSubscription(SUBSCRIPTION, TOPIC);
    PubsubOptions options = PipelineOptionsFactory.as(PubsubOptions.class);
    options.setCredentialFactoryClass(NoopCredentialFactory.class);
    options.setPubsubRootUrl(fake.url());
    beam = PubsubJsonClient.FACTORY.newClient(null, null, options);
  }

  @Test
  void deliversUntilAcknowledged() throws IOException {
    List<String> acknowledged = new CopyOnWriteArrayList<>();
    fake.onAcknowledge(acknowledged::add);
    byte[] spelledApartInUrlSafeBase64 = {-5, -1, -2, 0};
    publish(
        new PubsubMessage()
            .encodeData(spelledApartInUrlSafeBase64)
            .setAttributes(Map.of("k", "é")));

    IncomingMessage first = pull().get(0);
    assertThat(first.message().getData().toByteArray()).isEqualTo(spelledApartInUrlSafeBase64);
    assertThat(first.message().getAttributesMap()).isEqualTo(Map.of("k", "é"));
    assertThat(pull()).isEmpty();

    beam.modifyAckDeadline(PATH, List.of(first.ackId()), 0);
    assertThat(pull()).hasSize(1);
    fake.redeliver(SUBSCRIPTION);
    beam.acknowledge(PATH, List.of(pull().get(0).ackId()));
    assertThat(acknowledged).containsExactly(fake.published(TOPIC).get(0).messageId());
    assertThat(fake.unacknowledged(SUBSCRIPTION)).isZero();

    fake.redeliver(SUBSCRIPTION, message -> true);
    assertThat(pull()).extracting(IncomingMessage::recordId).isEqualTo(acknowledged);
  }

  @Test
  void aLaterSubscriptionMissesEarlierMessages() throws IOException {
    fake.publish(TOPIC, new byte[1], Map.of());
    fake.createSubscription(SUBSCRIPTION + "-late", TOPIC);

    assertThat(fake.unacknowledged(SUBSCRIPTION + "-late")).isZero();
    assertThat(rest.topics().subscriptions().list(TOPIC).execute().getSubscriptions())
        .containsExactly(SUBSCRIPTION, SUBSCRIPTION + "-late");
    assertThat(beam.ackDeadlineSeconds(PATH)).isEqualTo(10);
  }

  @Test
  void refusesWhatTheServiceRefuses() {
    PubsubMessage good = new PubsubMessage().encodeData(new byte[1]);

    assertStatus(400, () -> publish(good, new PubsubMessage()));
    assertStatus(400, () -> publish(new PubsubMessage().setAttributes(Map.of("googX", "v"))));
    assertStatus(
        400, () -> publish(new PubsubMessage().setAttributes(Map.of("k", "é".repeat(513)))));
    assertStatus(400, () -> publish(Collections.nCopies(1001, good).toArray(PubsubMessage[]::new)));
    assertStatus(404, () -> rest.topics().get(TOPIC + "-missing").execute());
    assertThatThrownBy(() -> fake.publish(TOPIC, new byte[10_000_000], Map.of("k", "")))
        .hasMessageContaining("exceeds the limit");
    assertThat(fake.published(TOPIC)).isEmpty();
  }

  @Test
  void failsOnlyTheChosenCalls() throws IOException {
    PubsubMessage good = new PubsubMessage().encodeData(new byte[1]);
    fake.failNext(1, "publish"::equals, 503);

    assertThat(pull()).isEmpty();
    assertStatus(503, () -> publish(good));
    publish(good);
    assertThat(fake.published(TOPIC)).hasSize(1);
    assertThat(fake.calls("publish")).isEqualTo(2);
  }

  private void publish(PubsubMessage... messages) throws IOException {
    rest.topics().publish(TOPIC, new PublishRequest().setMessages(List.of(messages))).execute();
  }

  private List<IncomingMessage> pull() throws IOException {
    return beam.pull(0, PATH, 10, true);
  }

  private static void assertStatus(int status, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            GoogleJsonResponseException.class,
            e -> assertThat(e.getDetails().getCode()).isEqualTo(status));
  }
}
