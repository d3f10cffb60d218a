package dev.sluice.udf;

import static dev.sluice.udf.Calls.call;
import static dev.sluice.udf.Calls.inputs;
import static dev.sluice.udf.Calls.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;

/** Each message is Python statements, which the UDF runs before it returns {@code result}. */
@Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
class UdfFaultsTest {
  private static final String SOURCE =
      """
      import atexit, os, pathlib, re, resource, signal, subprocess, sys, time
      resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
      folder = pathlib.Path("FOLDER")
      if (folder / "down").exists():
          raise ConnectionError("the lookup service is down")
      def note(text):
          with open(folder / "notes", "a") as notes:
              print(text, file=notes)
      def first_time():
          marker = folder / "marker"
          return not marker.exists() and not marker.touch()
      def stall():
          yield {}
          time.sleep(600)
      def hold_the_interpreter():
          re.match("(a+)+$", "a" * 99 + "b")
      def transform(message):
          scope = {**globals(), "result": "ok"}
          exec(message, scope)
          return scope["result"]
      """;

  @TempDir Path folder;

  @Test
  void aCrashFailsItsMessageAloneAndNothingIsComputedTwice() {
    try (UdfProcess process = start(30)) {
      assertThat(
              call(
                  process,
                  "note(1)",
                  "note(2); os._exit(0)",
                  "note(3); os.kill(os.getpid(), signal.SIGSEGV)",
                  "note(4)"))
          .satisfiesExactly(
              r -> assertThat(r).isEqualTo("ok"),
              r -> assertThat(r).contains("exited with status 0 while running transform in udf.py"),
              r -> assertThat(r).contains("was ended by signal 11 (Segmentation fault"),
              r -> assertThat(r).isEqualTo("ok"));
    }
    assertThat(folder.resolve("notes")).hasContent("1\n2\n3\n4\n");
  }

  @Test
  void aCrashIsSeenThoughAForkedChildLivesOn() {
    try (UdfProcess process = start(600)) {
      assertThat(call(process, "os._exit(3) if os.fork() else time.sleep(600)").get(0))
          .contains("exited with status 3");
    }
  }

  @Test
  void aCallPastTheTimeoutFailsItsMessageAlone() {
    String timedOut =
        "failed: transform in udf.py timed out after 1 s; make it faster or raise --udfTimeoutSec";

    try (UdfProcess process = start(1)) {
      assertThat(call(process, "", "hold_the_interpreter()", "result = stall()", ""))
          .containsExactly("ok", timedOut, timedOut, "ok");
    }
  }

  @Test
  void theTimeoutIsForEachCallAndNotTheBatch() {
    try (UdfProcess process = start(1)) {
      assertThat(call(process, "time.sleep(0.15)\n".repeat(10).split("\n"))).containsOnly("ok");
    }
  }

  @Test
  void aKilledCallGetsOneMoreTry() {
    String kill = "os.kill(os.getpid(), signal.SIGKILL)";

    try (UdfProcess process = start(30)) {
      assertThat(call(process, "first_time() and " + kill, kill, ""))
          .satisfiesExactly(
              r -> assertThat(r).isEqualTo("ok"),
              r -> assertThat(r).contains("signal 9", "out of memory"),
              r -> assertThat(r).isEqualTo("ok"));
    }
  }

  @Test
  void aWorkerThatDiesBetweenBatchesFailsNoMessage() throws Exception {
    try (UdfProcess process = start(30)) {
      String worker = call(process, "result = str(os.getpid())").get(0);
      new ProcessBuilder("sh", "-c", "kill -SEGV " + worker).start().waitFor();
      awaitEnd(worker);

      assertThat(call(process, "")).containsExactly("ok");
    }
  }

  @Test
  void aLostSupervisorIsReplacedAndItsWorkerEnds() throws Exception {
    String killSupervisor =
        "if first_time(): note(os.getpid()); os.kill(os.getppid(), 9); hold_the_interpreter()";

    try (UdfProcess process = start(30)) {
      // The first result is large enough to be delivered before the second call begins.
      assertThat(call(process, "note('once'); result = 'x' * 2**20", killSupervisor, ""))
          .containsExactly("x".repeat(1 << 20), "ok", "ok");
    }
    List<String> notes = Files.readAllLines(folder.resolve("notes"));
    assertThat(notes).hasSize(2).startsWith("once");
    awaitEnd(notes.get(1));
  }

  @Test
  void aFileThatNoLongerLoadsIsAnOutageUntilItDoes() throws IOException {
    try (UdfProcess process = start(30)) {
      Path down = Files.createFile(folder.resolve("down"));
      List<String> delivered = new ArrayList<>();

      assertThatThrownBy(
              () -> process.call(inputs("os._exit(1)", ""), (r, index) -> delivered.add(show(r))))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("the lookup service is down");
      assertThat(delivered).singleElement().asString().contains("exited with status 1");

      Files.delete(down);
      assertThat(call(process, "")).containsExactly("ok");
    }
  }

  @Test
  void aConsumerThatThrowsLeavesNoResultsForTheNextBatch() {
    RuntimeException thrown = new UncheckedIOException(new IOException("the sink is full"));

    try (UdfProcess process = start(30)) {
      assertThatThrownBy(
              () ->
                  process.call(
                      inputs("result = 'x' * 2**20", "result = 'y' * 2**20"),
                      (result, index) -> {
                        throw thrown;
                      }))
          .isSameAs(thrown);
      assertThat(call(process, "")).containsExactly("ok");
    }
  }

  @Test
  void ctrlCStopsNeitherProcess() {
    String ids = "result = str((os.getpid(), os.getppid()))";
    String interrupt = "for id in os.getpid(), os.getppid(): os.kill(id, signal.SIGINT)";

    try (UdfProcess process = start(30)) {
      String before = call(process, ids).get(0);
      assertThat(call(process, interrupt, ids)).containsExactly("ok", before);
    }
  }

  @Test
  void closingRunsExitHooksAndEndsEveryProcess() throws Exception {
    List<String> ids;
    try (UdfProcess process = start(30)) {
      ids =
          call(
              process,
              "atexit.register(note, 'flushed'); result = str(os.getpid())",
              "result = str(os.getppid())",
              "result = str(subprocess.Popen(['sleep', '600']).pid)");
    }

    assertThat(folder.resolve("notes")).hasContent("flushed\n");
    assertThat(isRunning(ids.get(0))).isFalse();
    assertThat(isRunning(ids.get(1))).isFalse();
    awaitEnd(ids.get(2));
  }

  /** To Python this is the same as the death of the JVM: its pipes close in mid-batch. */
  @Test
  void closingEndsACallInProgress() throws Exception {
    UdfProcess process = start(600);
    List<String> ids = call(process, "result = str(os.getpid())", "result = str(os.getppid())");
    CompletableFuture<?> stuck =
        CompletableFuture.runAsync(() -> call(process, "note(1); hold_the_interpreter()"));
    while (!Files.exists(folder.resolve("notes"))) {
      Thread.sleep(10);
    }

    process.close();

    assertThatThrownBy(stuck::join).hasRootCauseMessage("the UDF process is closed");
    assertThat(ids).noneMatch(UdfFaultsTest::isRunning);
  }

  @Test
  void whatIsPrintedGoesToTheLog() {
    List<String> logged = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.sluice.udf.output");
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            logged.add(entry.getLevel() + " " + entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    try (UdfProcess process = start(30)) {
      assertThat(
              call(
                  process,
                  "print('Zoë {}')",
                  "print('oops', file=sys.stderr)",
                  "os.write(1, b'x' * 8192 + b'no newline')"))
          .containsOnly("ok");
    } finally {
      logger.removeHandler(handler);
    }

    assertThat(logged)
        .containsExactly("INFO Zoë {}", "INFO oops", "INFO " + "x".repeat(8192), "INFO no newline");
  }

  private UdfProcess start(int timeoutSec) {
    return UdfProcess.start(
        new Udf("udf.py", SOURCE.replace("FOLDER", folder.toString()), "transform", timeoutSec));
  }

  /** A process that has ended but awaits its parent has no command. */
  private static boolean isRunning(String id) {
    return ProcessHandle.of(Long.parseLong(id)).flatMap(p -> p.info().command()).isPresent();
  }

  /** Fails, through the class's timeout, if the process lives on. */
  private static void awaitEnd(String id) throws InterruptedException {
    while (isRunning(id)) {
      Thread.sleep(10);
    }
  }
}
