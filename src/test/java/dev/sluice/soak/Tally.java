package dev.sluice.soak;

/**
 * The outcome of a run.
 *
 * @param lost messages that did not end where their kind demands
 * @param duplicated rows beyond a message's first, other than those of {@code redelivered}
 * @param redelivered further rows of a message, at most one for each time that Pub/Sub delivered it
 *     again
 */
record Tally(long sent, long lost, long duplicated, long redelivered, long stalls) {
  static final Tally NOTHING = new Tally(0, 0, 0, 0, 0);

  Tally plus(Tally other) {
    return new Tally(
        sent + other.sent,
        lost + other.lost,
        duplicated + other.duplicated,
        redelivered + other.redelivered,
        stalls + other.stalls);
  }

  /** What a stalled job has left in its subscription is not lost. */
  Tally stalledWith(long backlog) {
    return new Tally(sent, Math.max(0, lost - backlog), duplicated, redelivered, stalls + 1);
  }

  boolean keepsPromiseOf(Mode mode) {
    return lost == 0 && stalls == 0 && (duplicated == 0 || mode.mayRepeatRows);
  }

  String summary() {
    return "%d sent, %d lost, %d duplicated, %d stalls".formatted(sent, lost, duplicated, stalls);
  }
}
