package dev.sluice.io.gcp;

import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.pubsub.model.PublishRequest;
import com.google.api.services.pubsub.model.PubsubMessage;
import dev.sluice.io.DeadLetterFormat;
import dev.sluice.io.Destination;
import dev.sluice.io.Message;
import dev.sluice.io.MessageRows;
import dev.sluice.io.Project;
import dev.sluice.io.Publisher;
import dev.sluice.io.SubscriptionName;
import dev.sluice.io.Tables;
import dev.sluice.io.TopicName;
import dev.sluice.io.WriteBatches;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.beam.runners.dataflow.DataflowRunner;
import org.apache.beam.runners.dataflow.options.DataflowPipelineOptions;
import org.apache.beam.sdk.extensions.gcp.util.gcsfs.GcsPath;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/** Pub/Sub and BigQuery themselves. */
public final class CloudProject implements Project {
  private final PipelineOptions options;

  public CloudProject(PipelineOptions options) {
    this.options = options;
  }

  @Override
  public Tables tables() {
    return new CloudTables(GoogleClients.bigQuery(options));
  }

  @Override
  public Publisher.Opener publisher(TopicName topic) {
    return workerOptions -> {
      Pubsub pubsub = GoogleClients.pubsub(workerOptions.get());
      return messages -> {
        for (List<Message> request : Publisher.requests(messages)) {
          List<PubsubMessage> encoded =
              request.stream()
                  .map(
                      message ->
                          new PubsubMessage()
                              .encodeData(message.data())
                              .setAttributes(message.attributes()))
                  .toList();
          GoogleClients.call(
              () ->
                  pubsub
                      .projects()
                      .topics()
                      .publish(topic.toString(), new PublishRequest().setMessages(encoded))
                      .execute());
        }
      };
    };
  }

  @Override
  public Optional<TopicName> topicOf(SubscriptionName subscription) throws IOException {
    Pubsub pubsub = GoogleClients.pubsub(options);
    try {
      String topic =
          GoogleClients.find(
                  () -> pubsub.projects().subscriptions().get(subscription.toString()).execute())
              .orElseThrow(
                  () ->
                      new RefusedException(
                          "%s does not exist; create it with: gcloud pubsub subscriptions create %s --topic=TOPIC"
                              .formatted(subscription, subscription)))
              .getTopic();
      // A subscription outlives its topic, and then names "_deleted-topic_".
      return topic.startsWith("projects/") ? Optional.of(TopicName.parse(topic)) : Optional.empty();
    } catch (GoogleClients.ServiceException e) {
      // The subscriber role may read a subscription's messages, but not its settings.
      if (e.status == 403) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public PTransform<PBegin, PCollection<Message>> read(SubscriptionName subscription) {
    return new ReadSubscription(subscription);
  }

  @Override
  public PTransform<PCollection<MessageRows>, PCollection<Message>> write(
      Destination destination, DeadLetterFormat letters) {
    return switch (destination.method()) {
      case STREAMING_INSERTS ->
          new WriteBatches(
              destination,
              letters,
              workerOptions ->
                  new InsertAllSink(GoogleClients.bigQuery(workerOptions), destination));
      case AT_LEAST_ONCE ->
          new WriteBatches(
              destination,
              letters,
              workerOptions -> new DefaultStreamSink(workerOptions, destination));
      case EXACTLY_ONCE -> new WriteExactlyOnce(destination, letters);
    };
  }

  /** In the staging bucket, but outside the temp folder, which people empty. */
  @Override
  public String defaultDeadLetterPath() {
    String location =
        options.getRunner() == DataflowRunner.class
            ? options.as(DataflowPipelineOptions.class).getStagingLocation()
            : options.getTempLocation();
    if (location == null || !location.startsWith("gs://")) {
      throw new RefusedException(
          "there is no bucket for dead letters that are too large for Pub/Sub; set"
              + " --deadLetterPath=gs://BUCKET/FOLDER");
    }
    return "gs://" + GcsPath.fromUri(location).getBucket() + "/sluice-dead-letters/";
  }
}
