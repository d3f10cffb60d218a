package dev.sluice.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.ingest.IngestParameters.DeadLetterPayload;
import dev.sluice.ingest.IngestParameters.WriteDisposition;
import dev.sluice.io.DeadLetterFormat;
import dev.sluice.io.Destination;
import dev.sluice.io.Message;
import dev.sluice.io.Project;
import dev.sluice.io.PublishMessages;
import dev.sluice.io.SpillFolder;
import dev.sluice.io.StorageFiles;
import dev.sluice.io.SubscriptionName;
import dev.sluice.io.TopicName;
import dev.sluice.io.WriteMethod;
import dev.sluice.table.RefusedException;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An ingest job that has passed its launch checks. Checking reads no message and creates nothing.
 */
public final class IngestJob {
  private static final Logger LOG = LoggerFactory.getLogger(IngestJob.class);

  private final IngestParameters parameters;
  private final Project project;
  private final SubscriptionName subscription;
  private final TopicName deadLetterTopic;
  private final TopicName udfDeadLetterTopic;
  private final Conversion conversion;
  private final Destination destination;
  private final TablePreparation preparation;

  /**
   * Makes every launch check, throwing a {@link RefusedException} at the first that fails.
   *
   * @param resuming the job takes over from an earlier one, by an update or from a savepoint
   */
  public IngestJob(
      IngestParameters parameters, Project project, StorageFiles files, boolean resuming)
      throws IOException {
    this.parameters = parameters;
    this.project = project;
    this.subscription =
        IngestParameters.read(
            "inputSubscription", parameters.inputSubscription, SubscriptionName::parse);
    this.deadLetterTopic =
        IngestParameters.read("outputTopic", parameters.outputTopic, TopicName::parse);
    this.udfDeadLetterTopic =
        parameters.udfOutputTopic.isEmpty()
            ? deadLetterTopic
            : IngestParameters.read("udfOutputTopic", parameters.udfOutputTopic, TopicName::parse);
    TableName table =
        IngestParameters.read("outputTableSpec", parameters.outputTableSpec, TableName::parse);
    checkWriteFlags(parameters);

    Optional<TableSchema> existing = project.tables().schema(table);
    this.conversion = Conversion.resolve(parameters, files, existing);
    conversion.open().close();
    this.destination =
        new Destination(
            table,
            conversion.layout(),
            parameters.writeMethod(),
            subscription.toString(),
            parameters.numStorageWriteApiStreams,
            requireNonNullElse(parameters.storageWriteApiTriggeringFrequencySec, 0));
    project.checkWritable(destination);
    Optional<TopicName> source = project.topicOf(subscription);
    if (source
        .filter(topic -> topic.equals(deadLetterTopic) || topic.equals(udfDeadLetterTopic))
        .isPresent()) {
      throw new RefusedException(
          "--inputSubscription reads %s, which is also the --%s, so dead letters would come round forever; give them a topic of their own"
              .formatted(
                  source.get(),
                  source.get().equals(deadLetterTopic) ? "outputTopic" : "udfOutputTopic"));
    }
    this.preparation =
        TablePreparation.decide(
            parameters, project.tables(), table, existing.isPresent(), resuming);
  }

  private static void checkWriteFlags(IngestParameters parameters) {
    WriteMethod method = parameters.writeMethod();
    Integer frequency = parameters.storageWriteApiTriggeringFrequencySec;
    if (method == WriteMethod.EXACTLY_ONCE && (frequency == null || frequency < 1)) {
      throw new RefusedException(
          "--useStorageWriteApi=true writes exactly once, which needs"
              + " --storageWriteApiTriggeringFrequencySec of 1 or more; set that, or"
              + " --useStorageWriteApiAtLeastOnce=true");
    }
    if (parameters.numStorageWriteApiStreams < 0) {
      throw new RefusedException(
          "--numStorageWriteApiStreams cannot be negative; use 0 to let the runner choose");
    }
    if (method == WriteMethod.STREAMING_INSERTS
        && parameters.writeDisposition == WriteDisposition.WRITE_TRUNCATE) {
      throw new RefusedException(
          "--writeDisposition=WRITE_TRUNCATE cannot be used with streaming inserts, as BigQuery can"
              + " drop rows that are streamed soon after a truncation; add"
              + " --useStorageWriteApi=true, or use WRITE_APPEND");
    }
  }

  public SubscriptionName subscription() {
    return subscription;
  }

  public Destination destination() {
    return destination;
  }

  public TopicName deadLetterTopic() {
    return deadLetterTopic;
  }

  public boolean hasUdf() {
    return conversion.udf() != null;
  }

  public String deadLetterPath() {
    String path =
        parameters.deadLetterPath.isEmpty()
            ? project.defaultDeadLetterPath()
            : parameters.deadLetterPath;
    return path.contains("://") ? path : Path.of(path).toAbsolutePath().normalize().toString();
  }

  /** Adds the job's steps. Their names are how {@code --update} matches a running job's. */
  public void addTo(Pipeline pipeline) {
    DeadLetterFormat letters =
        new DeadLetterFormat(
            new SpillFolder(deadLetterPath()),
            parameters.deadLetterPayload == DeadLetterPayload.JSON);
    PCollectionTuple converted =
        pipeline
            .apply("ReadMessages", project.read(subscription))
            .apply("ConvertMessages", new ConvertMessages(conversion, letters));
    PCollection<Message> refused =
        converted.get(ConvertMessages.ROWS).apply("WriteRows", project.write(destination, letters));
    PCollectionList.of(converted.get(ConvertMessages.DEAD_LETTERS))
        .and(refused)
        .apply("GatherDeadLetters", Flatten.pCollections())
        .apply("PublishDeadLetters", new PublishMessages(project, deadLetterTopic));
    converted
        .get(ConvertMessages.UDF_DEAD_LETTERS)
        .apply("PublishUdfDeadLetters", new PublishMessages(project, udfDeadLetterTopic));
  }

  /** Creates or empties the table. This is the last thing before the job starts. */
  public void prepareTable() throws IOException {
    preparation.apply(project.tables(), destination.table(), destination.layout().schema());
    if (preparation != TablePreparation.NONE) {
      LOG.info(
          "{} table {}",
          preparation == TablePreparation.CREATE ? "Created" : "Emptied",
          destination.table());
    }
  }
}
