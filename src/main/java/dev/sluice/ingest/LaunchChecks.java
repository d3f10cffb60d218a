package dev.sluice.ingest;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.io.PermissionDeniedException;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs checks one after another, so that a launch reports all its problems at once. */
public final class LaunchChecks {
  private static final Logger LOG = LoggerFactory.getLogger(LaunchChecks.class);

  /** Throws a {@link RefusedException} for a problem. */
  @FunctionalInterface
  interface Lookup<T> {
    T get() throws IOException;
  }

  /** As {@link Lookup}, with no result. */
  @FunctionalInterface
  public interface Check {
    void run() throws IOException;
  }

  private final Set<String> problems = new LinkedHashSet<>();

  /** Empty if there was a problem, or if the caller may not look, which stops no job. */
  <T> Optional<T> get(Lookup<T> lookup) throws IOException {
    try {
      return Optional.of(lookup.get());
    } catch (RefusedException e) {
      problems.add(String.valueOf(e.getMessage()));
    } catch (PermissionDeniedException e) {
      LOG.warn("Skipped a launch check: {}", e.getMessage());
    } catch (IOException e) {
      // What is known to be wrong is of more use than that a service is out of reach.
      refuseIfAnyFailed();
      throw e;
    }
    return Optional.empty();
  }

  public void run(Check check) throws IOException {
    var unused =
        get(
            () -> {
              check.run();
              return true;
            });
  }

  public void refuseIfAnyFailed() {
    if (!problems.isEmpty()) {
      throw new RefusedException(
          problems.size() == 1
              ? Iterables.getOnlyElement(problems)
              : problems.stream()
                  .map(problem -> "\n- " + problem.replace("\n", "\n  "))
                  .collect(joining("", problems.size() + " problems:", "")));
    }
  }
}
