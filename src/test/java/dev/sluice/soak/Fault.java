package dev.sluice.soak;

import java.io.IOException;

/** Something that goes wrong under a running job. */
record Fault(String name, Action action) {
  @FunctionalInterface
  interface Action {
    /** Feeds the job once, and returns when the fault has struck and is over. */
    void strike(Run run) throws IOException;
  }
}
