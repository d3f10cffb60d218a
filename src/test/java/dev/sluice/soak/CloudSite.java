package dev.sluice.soak;

import static dev.sluice.cli.Events.SUBSCRIPTION;
import static dev.sluice.cli.Events.TABLE;

import dev.sluice.cli.Events;
import dev.sluice.cli.LoopbackCloud;
import dev.sluice.fake.FakePubsub;
import dev.sluice.io.Message;
import dev.sluice.io.WriteMethod;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Pub/Sub and BigQuery on loopback. */
final class CloudSite implements Site {
  private static final String INSERT = "tabledata.insertAll";
  private static final String APPEND = "AppendRows";
  private static final String PUBLISH = "publish";

  /** One more than a client tries by itself, so that the job has to hold its messages. */
  private static final int REFUSED_PUBLISHES = 6;

  private final LoopbackCloud cloud = new LoopbackCloud();
  private final List<Integer> redelivered = new ArrayList<>();
  private final Path folder;
  private final WriteMethod method;

  CloudSite(Path folder, WriteMethod method) {
    this.folder = folder;
    this.method = method;
  }

  @Override
  public List<String> prepareStart() throws IOException {
    // Spares waiting out the deadline of what a killed job had pulled.
    cloud
        .pubsub
        .redeliver(SUBSCRIPTION)
        .forEach(message -> redelivered.add(Traffic.idOf(message.attributes())));
    List<String> flags = new ArrayList<>(cloud.flags());
    flags.addAll(Events.methodFlags(method));
    flags.addAll(List.of("--runner=FlinkRunner", "--deadLetterPath=" + folder.resolve("spilled")));
    if (method == WriteMethod.EXACTLY_ONCE) {
      flags.addAll(RetainedCheckpoints.flags(folder));
    }
    return flags;
  }

  @Override
  public void publish(List<Message> messages) {
    messages.forEach(
        message -> cloud.pubsub.publish(Events.TOPIC, message.data(), message.attributes()));
  }

  @Override
  public long backlog() {
    return cloud.pubsub.unacknowledged(SUBSCRIPTION);
  }

  @Override
  public List<Fault> faults() {
    return List.of(
        new Fault(
            "BigQuery fails",
            method == WriteMethod.STREAMING_INSERTS ? this::failInserts : this::failAppends),
        new Fault("Pub/Sub redelivers", this::redeliver),
        new Fault("the dead-letter topic is down", this::failPublishes));
  }

  private void failInserts(Run run) throws IOException {
    cloud.bigQuery.failNext(2, INSERT::equals, 429, "rateLimitExceeded");
    cloud.bigQuery.failNext(2, INSERT::equals, 500, "internalError");
    cloud.bigQuery.failRowsOfNextInserts(2);
    outlastBigQueryFaults(run);
  }

  /** These are gRPC's 429 and 500, and a write that takes effect but is never answered. */
  private void failAppends(Run run) throws IOException {
    cloud.bigQuery.failNextAppendsInStream(1, Status.Code.RESOURCE_EXHAUSTED);
    cloud.bigQuery.failNext(1, APPEND::equals, Status.Code.INTERNAL);
    cloud.bigQuery.loseNextAppendResponses(1);
    outlastBigQueryFaults(run);
  }

  private void outlastBigQueryFaults(Run run) throws IOException {
    run.feed();
    run.await("BigQuery has given each of its faults", () -> !cloud.bigQuery.hasFaultsLeft());
  }

  /** Delivers 1% of the messages so far again, whether or not they were acknowledged. */
  private void redeliver(Run run) throws IOException {
    BitSet chosen = new BitSet();
    run.random().ints(run.sent() / 100, 0, run.sent()).forEach(chosen::set);
    chosen.stream().forEach(redelivered::add);
    cloud.pubsub.redeliver(SUBSCRIPTION, message -> chosen.get(Traffic.idOf(message.attributes())));
    run.feed();
  }

  private void failPublishes(Run run) throws IOException {
    cloud.pubsub.failNext(REFUSED_PUBLISHES, PUBLISH::equals, 503);
    int before = cloud.pubsub.calls(PUBLISH);
    run.feed();
    run.await(
        "the job has tried the dead-letter topic again and again",
        () -> cloud.pubsub.calls(PUBLISH) - before >= REFUSED_PUBLISHES);
  }

  @Override
  public void readInto(Ledger ledger) throws IOException {
    redelivered.forEach(ledger::addRedelivery);
    if (cloud.bigQuery.rowCount(TABLE) > 0) {
      cloud
          .bigQuery
          .rows(TABLE)
          .forEach(row -> ledger.addRow(row.path("id").asInt(), row.path("note").asText()));
    }
    for (FakePubsub.Message letter : cloud.deadLetters()) {
      ledger.addLetter(letter.data(), letter.attributes());
    }
  }

  @Override
  public void close() {
    cloud.close();
  }
}
