package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Leaves one entry for each key of a map: the last value, in the first one's place. */
final class MapKeys {
  private static final int MAX_PAIRWISE_ENTRIES = 12;

  private MapKeys() {}

  static void deduplicate(ParsedMessage message, long list, boolean textKeys) {
    int first = ParsedMessage.first(list);
    if (isShortAndDistinct(message, first, textKeys)) {
      return;
    }
    // Both key classes are Comparable, so that colliding hashes cannot make this quadratic.
    Map<Object, Integer> places = new HashMap<>();
    int kept = 0;
    for (int element = first; element != 0; element = message.next(element)) {
      long key = key(message, element);
      Integer earlier =
          places.putIfAbsent(
              textKeys
                  ? new String(
                      message.bytes,
                      ParsedMessage.offset(key),
                      ParsedMessage.length(key),
                      ISO_8859_1)
                  : (Object) key,
              element);
      if (earlier == null) {
        kept = element;
      } else {
        message.set(earlier, message.get(element));
        message.removeAfter(kept);
      }
    }
  }

  private static boolean isShortAndDistinct(ParsedMessage message, int first, boolean textKeys) {
    int count = 0;
    for (int element = first; element != 0; element = message.next(element)) {
      if (++count > MAX_PAIRWISE_ENTRIES) {
        return false;
      }
      long key = key(message, element);
      for (int earlier = first; earlier != element; earlier = message.next(earlier)) {
        long other = key(message, earlier);
        if (textKeys ? sameText(message.bytes, key, other) : key == other) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean sameText(byte[] bytes, long a, long b) {
    int length = ParsedMessage.length(a);
    int from = ParsedMessage.offset(a);
    int otherFrom = ParsedMessage.offset(b);
    return length == ParsedMessage.length(b)
        && Arrays.equals(bytes, from, from + length, bytes, otherFrom, otherFrom + length);
  }

  private static long key(ParsedMessage message, int element) {
    return message.get((int) message.get(element));
  }
}
