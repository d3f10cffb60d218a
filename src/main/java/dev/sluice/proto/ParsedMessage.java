package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.table.BadValueException;
import java.util.Arrays;

/**
 * The values of one message after the wire rules have been applied, in arrays that the next message
 * reuses.
 *
 * <p>Each message, nested ones too, is a <em>frame</em>: a run of cells, one for each field. What a
 * cell holds depends on {@link MessageField.Kind}, and an unset one holds 0, which is every kind's
 * default. A repeated field's cell leads to a linked list of <em>elements</em>, ended by 0.
 */
final class ParsedMessage {
  /** Room for 3 million repeated values, in 54 MB. */
  static final int MAX_CELLS = 6_000_000;

  private static final int INITIAL_CELLS = 1024;
  private static final int MAX_KEPT_CELLS = 1 << 18;
  private static final long NOT_UTF8 = Long.MIN_VALUE;

  private long[] cells = new long[INITIAL_CELLS];
  private boolean[] present = new boolean[INITIAL_CELLS];
  private int used = 1;

  /** The payload that spans point into. */
  byte[] bytes = {};

  void reset(byte[] payload) {
    if (cells.length > MAX_KEPT_CELLS) {
      cells = new long[INITIAL_CELLS];
      present = new boolean[INITIAL_CELLS];
    } else {
      Arrays.fill(cells, 0, used, 0);
      Arrays.fill(present, 0, used, false);
    }
    used = 1;
    bytes = payload;
  }

  int allocate(int count) {
    int start = used;
    if (count > cells.length - start) {
      grow(start + count);
    }
    used = start + count;
    return start;
  }

  private void grow(int needed) {
    if (needed > MAX_CELLS) {
      throw new MalformedMessageException(
          "it holds more than the limit of %,d values, where each field of a nested message is half a value, set or not; send less in one message"
              .formatted(MAX_CELLS / 2));
    }
    int size = Math.min(MAX_CELLS, Math.max(needed, 2 * cells.length));
    cells = Arrays.copyOf(cells, size);
    present = Arrays.copyOf(present, size);
  }

  boolean has(int cell) {
    return present[cell];
  }

  /** The value of a frame's cell, or of an element. */
  long get(int cell) {
    return cells[cell];
  }

  void set(int cell, long value) {
    cells[cell] = value;
    present[cell] = true;
  }

  void clear(int cell) {
    cells[cell] = 0;
    present[cell] = false;
  }

  /** Adds an element to the list whose first and last elements the cell names. */
  void append(int cell, long value) {
    int element = allocate(2);
    cells[element] = value;
    long list = cells[cell];
    if (list == 0) {
      set(cell, (long) element << 32 | element);
    } else {
      cells[(int) list + 1] = element;
      cells[cell] = (list & 0xFFFFFFFF00000000L) | element;
    }
  }

  static int first(long list) {
    return (int) (list >>> 32);
  }

  int next(int element) {
    return (int) cells[element + 1];
  }

  void removeAfter(int element) {
    cells[element + 1] = cells[next(element) + 1];
  }

  static long span(int offset, int length) {
    return (long) offset << 32 | length;
  }

  /** A proto2 string may hold any bytes. That is a fault only once the string is used. */
  static long spanOfBadText(int offset, int length) {
    return span(offset, length) | NOT_UTF8;
  }

  static int offset(long span) {
    return (int) (span >>> 32) & Integer.MAX_VALUE;
  }

  static int length(long span) {
    return (int) span;
  }

  static int textOffset(long span) {
    if (span < 0) {
      throw new BadValueException("the string is not valid UTF-8; declare the field as bytes");
    }
    return offset(span);
  }

  String text(long span) {
    return new String(bytes, textOffset(span), length(span), UTF_8);
  }
}
