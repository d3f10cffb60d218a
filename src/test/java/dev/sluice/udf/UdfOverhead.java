package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;

/**
 * Prints the CPU time per message of the whole UDF path (the calling thread and both Python
 * processes) beside that of a bare loop over the same function in the same interpreter.
 */
public final class UdfOverhead {
  private static final int BATCH_SIZE = 500;
  private static final int BATCHES_PER_ROUND = 100;
  private static final int ROUNDS = 10;
  private static final String ITEM =
      "{\"sku\":\"SKU-12345\",\"quantity\":2,\"unitPriceCents\":\"1250\"}";
  private static final String ORDER =
      """
      {"orderId":"A-1001","placedAt":"2026-03-01T12:00:00Z","status":"PAID",\
      "customer":{"name":"Ada Example","email":"ada@example.com","country":"DE"},\
      "items":[ITEMS],"labels":{"channel":"web"},"gift":false}\
      """;
  private static final String SOURCE =
      """
      import json, time
      def transform(message):
          return json.dumps(json.loads(message))
      def time_bare_calls(request):
          count, message = request.split(" ", 1)
          start = time.process_time_ns()
          for _ in range(int(count)):
              transform(message)
          return str(time.process_time_ns() - start)
      """;

  private UdfOverhead() {}

  public static void main(String[] args) {
    try (UdfProcess whole = UdfProcess.start(new Udf("udf.py", SOURCE, "transform", 30));
        UdfProcess bare = UdfProcess.start(new Udf("udf.py", SOURCE, "time_bare_calls", 30))) {
      for (int items : new int[] {1, 5, 32}) {
        measure(
            whole,
            bare,
            ORDER.replace("ITEMS", String.join(",", Collections.nCopies(items, ITEM))));
      }
    }
  }

  private static void measure(UdfProcess whole, UdfProcess bare, String message) {
    List<UdfInput> batch =
        Collections.nCopies(BATCH_SIZE, new UdfInput(message.getBytes(UTF_8), null));
    String bareRequest = BATCH_SIZE * BATCHES_PER_ROUND + " " + message;
    timeRound(whole, batch); // Warms up.
    double wholeNanos = 0;
    double bareNanos = 0;
    for (int round = 0; round < ROUNDS; round++) {
      wholeNanos += (double) timeRound(whole, batch);
      bareNanos += Double.parseDouble(Calls.call(bare, bareRequest).get(0));
    }
    double nanosToMicrosEach = 1e-3 / (ROUNDS * BATCHES_PER_ROUND * BATCH_SIZE);
    System.out.printf(
        "%d bytes: bare %.1f us, whole path %.1f us, ratio %.2f%n",
        message.length(),
        bareNanos * nanosToMicrosEach,
        wholeNanos * nanosToMicrosEach,
        wholeNanos / bareNanos);
  }

  private static long timeRound(UdfProcess process, List<UdfInput> batch) {
    long start = cpuNanos();
    for (int i = 0; i < BATCHES_PER_ROUND; i++) {
      process.call(batch, (result, index) -> {});
    }
    return cpuNanos() - start;
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()
        + ProcessHandle.current()
            .descendants()
            .mapToLong(child -> child.info().totalCpuDuration().orElseThrow().toNanos())
            .sum();
  }
}
