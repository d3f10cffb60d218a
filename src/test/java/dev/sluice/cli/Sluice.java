package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs commands in this process, as the launcher would. */
public final class Sluice {
  private static final ObjectMapper JSON = new ObjectMapper();

  public record Result(int status, String out, String err) {
    /** The result of a command that must have succeeded. */
    public Result ok() {
      assertThat(status).as(err).isZero();
      return this;
    }

    /** Asserts a refusal that holds each of the words, and no stack trace. */
    public void isRefused(String... words) {
      assertThat(status).as(err).isEqualTo(2);
      assertThat(err).contains(words).doesNotContain("\tat ");
      assertThat(out).isEmpty();
    }

    public List<JsonNode> jsonLines() {
      return ok().out.lines().map(Sluice::json).toList();
    }
  }

  private Sluice() {}

  /** Each argument is a word, or a collection of them. */
  public static Result run(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(new Console(out, err, false, false), words(arguments).toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Starts a command in a process of its own, with both outputs going to {@code log}. */
  public static Process start(Path log, Object... arguments) throws IOException {
    return startJava(log, "-Xmx512m", Main.class.getName(), words(arguments));
  }

  /** As {@link #start}, with the JVM's options and the main class before the other arguments. */
  public static Process startJava(Path log, Object... arguments) throws IOException {
    List<String> command =
        words(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "@scripts/jvm.options",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + log.getParent(),
            "-cp",
            System.getProperty("java.class.path"),
            words(arguments));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  private static List<String> words(Object... arguments) {
    return Arrays.stream(arguments)
        .flatMap(part -> part instanceof Collection<?> many ? many.stream() : Stream.of(part))
        .map(Object::toString)
        .toList();
  }

  /** Parses JSON in which strings may be in single quotes. */
  public static JsonNode json(String text) {
    try {
      return JSON.reader()
          .with(com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError(text, e);
    }
  }

  /** Polls until the condition holds. The deadline only ends a test that has hung. */
  public static void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(180);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("gave up waiting until " + what);
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }
}
