package dev.sluice.io.local;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sluice.io.TopicName;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A local subscription: how much of which topic has been acknowledged.
 *
 * @param id random, and new whenever the subscription starts over
 * @param sequence the number of messages before {@code offset}
 * @param ahead the start and end of each run of bytes past {@code offset} that a replay has
 *     acknowledged
 */
record Cursor(
    int version,
    long id,
    String topic,
    long topicIdentity,
    long offset,
    long sequence,
    List<List<Long>> ahead)
    implements Serializable {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The saved cursor, unless there is none or its topic has been made anew. */
  static Cursor savedOrNew(Path file, TopicName topic, long topicIdentity) throws IOException {
    return load(file)
        .filter(saved -> saved.topicIdentity == topicIdentity)
        .orElse(
            new Cursor(
                VERSION,
                ThreadLocalRandom.current().nextLong(),
                topic.toString(),
                topicIdentity,
                TopicFile.HEADER_BYTES,
                0,
                List.of()));
  }

  RangeSet<Long> acknowledgedAhead() {
    return TreeRangeSet.create(
        Lists.transform(ahead, ends -> Range.closedOpen(ends.get(0), ends.get(1))));
  }

  Cursor withAcknowledgedAhead(RangeSet<Long> runs) {
    return new Cursor(
        version,
        id,
        topic,
        topicIdentity,
        offset,
        sequence,
        runs.asRanges().stream()
            .map(run -> List.of(run.lowerEndpoint(), run.upperEndpoint()))
            .toList());
  }

  static Optional<Cursor> load(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      JsonNode json = JSON.readTree(file.toFile());
      if (json.path("version").asInt() > VERSION) {
        throw FileLocks.newerFormat(file);
      }
      return Optional.of(
          JSON.readerFor(Cursor.class)
              .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
              .treeToValue(json, Cursor.class));
    } catch (JsonProcessingException e) {
      throw new RefusedException(
          file + " is damaged; delete it to read the topic again from its start", e);
    }
  }

  Cursor at(long newOffset, long newSequence) {
    return new Cursor(
        version,
        id,
        topic,
        topicIdentity,
        newOffset,
        newSequence,
        ahead.stream().filter(ends -> ends.get(1) > newOffset).toList());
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
