package dev.sluice.io.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.io.TopicName;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A local subscription: how much of which topic has been acknowledged.
 *
 * @param id random, and new whenever the subscription starts over
 * @param sequence the number of messages before {@code offset}
 */
record Cursor(int version, long id, String topic, long topicIdentity, long offset, long sequence)
    implements Serializable {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  static Cursor atStartOf(TopicName topic, long topicIdentity) {
    return new Cursor(
        VERSION,
        ThreadLocalRandom.current().nextLong(),
        topic.toString(),
        topicIdentity,
        TopicFile.HEADER_BYTES,
        0);
  }

  static Optional<Cursor> load(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    JsonNode json = JSON.readTree(file.toFile());
    if (json.path("version").asInt() > VERSION) {
      throw FileLocks.newerFormat(file);
    }
    return Optional.of(JSON.treeToValue(json, Cursor.class));
  }

  Cursor at(long newOffset, long newSequence) {
    return new Cursor(version, id, topic, topicIdentity, newOffset, newSequence);
  }

  /** Replaces the file in one step. */
  void save(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
    Files.write(
        draft,
        JSON.writeValueAsBytes(this),
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.WRITE,
        StandardOpenOption.DSYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
