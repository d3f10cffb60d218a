package dev.sluice.io;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts lists into requests that a service takes. */
public final class Batches {
  private Batches() {}

  /** Runs of at most {@code maxCount} items and {@code maxBytes}; a larger item goes alone. */
  public static <T> List<List<T>> split(
      List<T> items, int maxCount, long maxBytes, ToLongFunction<T> size) {
    List<List<T>> runs = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int i = 0; i < items.size(); i++) {
      long itemBytes = size.applyAsLong(items.get(i));
      if (i > start && (i - start == maxCount || bytes + itemBytes > maxBytes)) {
        runs.add(items.subList(start, i));
        start = i;
        bytes = 0;
      }
      bytes += itemBytes;
    }
    if (start < items.size()) {
      runs.add(items.subList(start, items.size()));
    }
    return runs;
  }
}
