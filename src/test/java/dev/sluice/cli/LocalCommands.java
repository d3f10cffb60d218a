package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.io.Message;
import dev.sluice.io.MessageJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Commands on the local project in a test's folder, with the names of {@link Events}. */
public final class LocalCommands {
  private final Path folder;

  public LocalCommands(Path folder) {
    this.folder = folder;
  }

  public Path project() {
    return folder.resolve("project");
  }

  public String flag() {
    return "--local=" + project();
  }

  public Sluice.Result run(String command, Object... arguments) {
    return Sluice.run(
        Stream.concat(Stream.of(command, flag()), Arrays.stream(arguments)).toArray());
  }

  public Sluice.Result ingest(Object... flags) {
    return run(
        "ingest",
        Stream.concat(
                Stream.of("--untilIdle", "--checkpointingInterval=200", Events.jobFlags(folder)),
                Arrays.stream(flags))
            .toArray());
  }

  /** Publishes to the events topic, and returns the file that it published. */
  public Path publish(byte[]... messages) {
    Path file =
        Events.write(
            folder,
            "messages.jsonl",
            Arrays.stream(messages)
                .map(data -> MessageJson.toJson(Message.of(data, Map.of("from", "test"))) + "\n")
                .collect(joining()));
    run("publish", Events.TOPIC, "--inputFormat=pubsub", file).ok();
    return file;
  }

  public List<JsonNode> show(String tableOrTopic) {
    return run("show", tableOrTopic).jsonLines();
  }

  /** How many messages the events subscription has acknowledged. */
  public long acknowledged() {
    Path cursor = project().resolve("subscriptions/my-project/events.json");
    try {
      return Files.exists(cursor)
          ? Sluice.json(Files.readString(cursor)).path("sequence").asLong()
          : 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The ids in the events table. */
  public List<Integer> ids() {
    return show(Events.TABLE).stream().map(row -> row.path("id").asInt()).toList();
  }
}
