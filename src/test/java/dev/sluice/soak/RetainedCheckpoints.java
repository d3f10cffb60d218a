package dev.sluice.soak;

import dev.sluice.cli.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Has an embedded Flink keep its checkpoints in a folder, and resume from the newest. */
final class RetainedCheckpoints {
  private static final String CONFIG =
      """
      jobmanager.bind-host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.bind-port: 0
      execution.checkpointing.dir: '%s'
      execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
      """;

  private RetainedCheckpoints() {}

  static List<String> flags(Path folder) throws IOException {
    Path checkpoints = Files.createDirectories(folder.resolve("checkpoints"));
    Events.write(folder, "config.yaml", CONFIG.formatted(checkpoints.toUri()));
    List<String> flags =
        new ArrayList<>(List.of("--flinkConfDir=" + folder, "--numStorageWriteApiStreams=1"));
    try (Stream<Path> files = Files.walk(checkpoints)) {
      files
          .filter(file -> file.endsWith("_metadata"))
          .map(Path::getParent)
          .max(Comparator.comparingLong(RetainedCheckpoints::number))
          .ifPresent(newest -> flags.add("--savepointPath=" + newest.toUri()));
    }
    return flags;
  }

  /** A resumed job goes on counting from the checkpoint that it took up. */
  private static long number(Path checkpoint) {
    return Long.parseLong(checkpoint.getFileName().toString().substring("chk-".length()));
  }
}
