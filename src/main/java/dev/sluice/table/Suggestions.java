package dev.sluice.table;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name may have meant. */
public final class Suggestions {
  private Suggestions() {}

  /** The candidates most like {@code name}, best first. */
  public static List<String> nearest(String name, Collection<String> candidates, int limit) {
    return candidates.stream()
        .sorted(
            Comparator.<String>comparingInt(candidate -> distance(name, candidate))
                .thenComparing(Comparator.naturalOrder()))
        .limit(limit)
        .toList();
  }

  /** A sentence ending such as {@code "; did you mean x?"}, or "" when nothing is close. */
  public static String didYouMean(String name, Collection<String> candidates) {
    return nearest(name, candidates, 1).stream()
        .filter(candidate -> distance(name, candidate) <= Math.max(2, name.length() / 3))
        .map(candidate -> "; did you mean " + candidate + "?")
        .findFirst()
        .orElse("");
  }

  /** A name that lacks only its qualifier, or has the wrong one, is close. */
  private static int distance(String name, String candidate) {
    return Math.min(edits(name, candidate), 1 + edits(lastName(name), lastName(candidate)));
  }

  private static int edits(String a, String b) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
  }

  private static String lastName(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
