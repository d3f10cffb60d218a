package dev.sluice.io;

import java.util.ArrayList;
import java.util.List;

/** What a step has gathered within a bundle, and roughly how much memory that holds. */
public final class Batch<T> {
  /** The objects around an item, which count most when messages are tiny. */
  private static final int OVERHEAD_BYTES = 200;

  private final long fullBytes;
  private List<T> items = new ArrayList<>();
  private long bytes;

  public Batch(long fullBytes) {
    this.fullBytes = fullBytes;
  }

  /** Returns whether the batch is now full. */
  public boolean add(T item, long itemBytes) {
    items.add(item);
    bytes += itemBytes + OVERHEAD_BYTES;
    return bytes >= fullBytes;
  }

  /** Returns the items and starts again. */
  public List<T> take() {
    List<T> taken = items;
    items = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
