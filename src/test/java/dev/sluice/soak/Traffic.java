package dev.sluice.soak;

import dev.sluice.io.Message;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The messages of a run. A message's id is its index, which it also carries as an attribute. */
record Traffic(List<Kind> kinds) {
  static final String ID_ATTRIBUTE = "id";

  private static final List<Kind> POISONS =
      List.of(Kind.MALFORMED, Kind.UNCONVERTIBLE, Kind.UNKNOWN_FIELD, Kind.RAISES, Kind.REFUSED);
  private static final int MESSAGES_PER_OVERSIZED = 100_000;

  /** About 1% is of each poison. */
  static Traffic seeded(int size, Random random) {
    Kind[] kinds =
        Stream.generate(() -> random.nextInt(100))
            .limit(size)
            .map(draw -> draw < POISONS.size() ? POISONS.get(draw) : Kind.GOOD)
            .toArray(Kind[]::new);
    for (int start = 0; start < size; start += MESSAGES_PER_OVERSIZED) {
      kinds[random.nextInt(start, Math.min(size, start + MESSAGES_PER_OVERSIZED))] = Kind.OVERSIZED;
    }
    return new Traffic(List.of(kinds));
  }

  static int idOf(Map<String, String> attributes) {
    return Integer.parseInt(attributes.get(ID_ATTRIBUTE));
  }

  int size() {
    return kinds.size();
  }

  List<Message> messages(int from, int until) {
    return IntStream.range(from, until)
        .mapToObj(id -> Message.of(data(id), Map.of(ID_ATTRIBUTE, Integer.toString(id))))
        .toList();
  }

  byte[] data(int id) {
    return kinds.get(id).data(id);
  }
}
