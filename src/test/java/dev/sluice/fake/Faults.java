package dev.sluice.fake;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Counts calls by operation name, and says which of them must fail, and how. */
final class Faults<F> {
  static final long UNTIL_CLEARED = Long.MAX_VALUE;

  private static final class Rule<F> {
    final Predicate<String> operations;
    final F failure;
    long remaining;

    Rule(Predicate<String> operations, F failure, long remaining) {
      this.operations = operations;
      this.failure = failure;
      this.remaining = remaining;
    }
  }

  private final List<Rule<F>> rules = new ArrayList<>();
  private final Multiset<String> calls = HashMultiset.create();

  synchronized void add(long times, Predicate<String> operations, F failure) {
    rules.add(new Rule<>(operations, failure, times));
  }

  synchronized void clear() {
    rules.clear();
  }

  synchronized Optional<F> onCall(String operation) {
    calls.add(operation);
    for (Rule<F> rule : rules) {
      if (rule.remaining > 0 && rule.operations.test(operation)) {
        rule.remaining--;
        return Optional.of(rule.failure);
      }
    }
    return Optional.empty();
  }

  synchronized boolean anyLeft() {
    return rules.stream().anyMatch(rule -> rule.remaining > 0);
  }

  synchronized int calls(String operation) {
    return calls.count(operation);
  }
}
