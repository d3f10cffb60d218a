package dev.sluice.soak;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind scripts/soak. */
@Command(
    name = "scripts/soak",
    mixinStandardHelpOptions = true,
    description = "Run jobs under faults, and account for every message.")
public final class Soak implements Callable<Integer> {
  private static final int FULL_MESSAGES = 1_000_000;
  private static final int QUICK_MESSAGES = 10_000;

  /** With fewer, a slice may hold no poison, and a fault nothing to strike. */
  private static final int MIN_MESSAGES = 5_000;

  @Option(names = "--quick", description = "10,000 messages, for exactly-once and local at once.")
  boolean quick;

  @Option(names = "--messages", paramLabel = "N", description = "For each mode. Default: 1000000.")
  Integer messages;

  @Option(
      names = "--mode",
      split = ",",
      paramLabel = "MODE",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<Mode> modes;

  @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  public static void main(String[] arguments) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
    System.exit(new CommandLine(new Soak()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    int size = Objects.requireNonNullElse(messages, quick ? QUICK_MESSAGES : FULL_MESSAGES);
    if (size < MIN_MESSAGES) {
      System.err.println("soak: --messages must be " + MIN_MESSAGES + " or more");
      return 2;
    }
    List<Mode> chosen =
        Objects.requireNonNullElse(
            modes, quick ? List.of(Mode.EXACTLY_ONCE, Mode.LOCAL) : List.of(Mode.values()));
    ExecutorService threads = Executors.newFixedThreadPool(quick ? chosen.size() : 1);
    List<Future<Tally>> tallies =
        chosen.stream().map(mode -> threads.submit(() -> soak(mode, size))).toList();
    Tally total = Tally.NOTHING;
    boolean passed = true;
    for (int i = 0; i < chosen.size(); i++) {
      Tally tally = tallies.get(i).get();
      total = total.plus(tally);
      passed &= tally.keepsPromiseOf(chosen.get(i));
    }
    System.out.println(total.summary());
    return passed ? 0 : 1;
  }

  private Tally soak(Mode mode, int size) throws IOException {
    Stopwatch clock = Stopwatch.createStarted();
    Path folder = Files.createTempDirectory("sluice-soak-" + mode);
    Tally tally;
    try (Site site = mode.open(folder);
        Run run = new Run(site, folder, size, seed, line -> say(mode, clock, line))) {
      tally = run.finish();
    }
    System.out.printf(
        "%s: %s; %d repeated by redelivery; %d s%n",
        mode, tally.summary(), tally.redelivered(), clock.elapsed().toSeconds());
    if (tally.keepsPromiseOf(mode)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } else {
      say(mode, clock, "failed; the job's logs are in " + folder);
    }
    return tally;
  }

  private static void say(Mode mode, Stopwatch clock, String line) {
    System.err.println("%s, %d s: %s".formatted(mode, clock.elapsed().toSeconds(), line));
  }
}
