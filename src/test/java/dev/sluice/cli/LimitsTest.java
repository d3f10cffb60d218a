package dev.sluice.cli;

import static dev.sluice.cli.Sluice.await;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job with a heap of 512 MB outlives the messages that are past its limits. */
class LimitsTest {
  private static final String SOURCE =
      """
      syntax = "proto3";
      message Node {
        string note = 1;
        repeated bool flags = 2;
        Node child = 3;
        bytes blob = 4;
      }
      """;
  private static final int NOTE = 1;
  private static final int FLAGS = 2;
  private static final int CHILD = 3;
  private static final int BLOB = 4;

  private static final int BURST = 10;

  @TempDir Path folder;

  @Test
  void eachIsADeadLetterThatNamesItsLimitAndALaterMessageLands() throws Exception {
    try (LoopbackCloud cloud = new LoopbackCloud()) {
      Map<String, String> limits = new HashMap<>();
      limits.put(
          cloud.publish("bools", field(FLAGS, ones(9_900_000))), "limit of 3,000,000 values");
      limits.put(cloud.publish("deep", nested(10_000)), "limit of 100 levels");
      limits.put(cloud.publish("1 GB", note("swell")), "more than 16 MB");
      byte[] large = field(BLOB, ones(9_000_000));
      for (int i = 0; i < BURST; i++) {
        limits.put(cloud.publish("burst", large), "larger than the 9,437,184 bytes");
      }

      Path log = folder.resolve("job.log");
      Process job = start(cloud, log);
      try {
        awaitAcknowledged(cloud, job, log);
        cloud.publish("good", note("good"));
        awaitAcknowledged(cloud, job, log);
      } finally {
        job.destroyForcibly().waitFor();
      }

      assertThat(cloud.bigQuery.rows(Events.TABLE))
          .containsExactly(
              (ObjectNode) Sluice.json("{'note': 'good', 'flags': [], 'child': null, 'blob': ''}"));
      assertThat(errorsById(cloud))
          .containsOnlyKeys(limits.keySet())
          .allSatisfy((id, error) -> assertThat(error).contains(limits.get(id)));
    }
  }

  private Process start(LoopbackCloud cloud, Path log) throws IOException {
    return Sluice.startJava(
        log,
        "-Xmx512m",
        "-XX:+UseSerialGC",
        "-XX:+ExitOnOutOfMemoryError",
        Main.class.getName(),
        "ingest",
        cloud.flags(),
        "--runner=FlinkRunner",
        "--protoSchemaPath=" + Events.write(folder, "node.proto", SOURCE),
        "--fullMessageName=Node",
        "--inputSubscription=" + Events.SUBSCRIPTION,
        "--outputTopic=" + Events.DEAD_TOPIC,
        "--outputTableSpec=" + Events.TABLE,
        "--deadLetterPath=" + folder.resolve("spilled"),
        Events.udfFlags(folder, "return 'x' * 10**9 if row['note'] == 'swell' else text"));
  }

  private static void awaitAcknowledged(LoopbackCloud cloud, Process job, Path log)
      throws IOException {
    await(
        "all is acknowledged",
        () -> cloud.pubsub.unacknowledged(Events.SUBSCRIPTION) == 0 || !job.isAlive());
    assertThat(job.isAlive()).as(Files.readString(log)).isTrue();
  }

  private static Map<String, String> errorsById(LoopbackCloud cloud) {
    return cloud.deadLetters().stream()
        .collect(
            toMap(
                letter -> letter.attributes().get("sluice.messageId"),
                letter -> letter.attributes().get("sluice.error")));
  }

  private static byte[] note(String text) {
    return field(NOTE, ByteString.copyFromUtf8(text).toByteArray());
  }

  private static byte[] nested(int levels) {
    byte[] message = new byte[0];
    for (int i = 0; i < levels; i++) {
      message = field(CHILD, message);
    }
    return message;
  }

  private static byte[] ones(int count) {
    byte[] bytes = new byte[count];
    Arrays.fill(bytes, (byte) 1);
    return bytes;
  }

  private static byte[] field(int number, byte[] value) {
    return UnknownFieldSet.newBuilder()
        .mergeLengthDelimitedField(number, ByteString.copyFrom(value))
        .build()
        .toByteArray();
  }
}
