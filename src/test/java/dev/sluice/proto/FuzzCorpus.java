package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;

/**
 * Writes the inputs that the fuzzers start from, the same each time: FuzzCorpus WIRE_DIR JSON_DIR.
 */
public final class FuzzCorpus {
  private static final int PAYLOADS_PER_CASE = 8;

  private FuzzCorpus() {}

  public static void main(String[] args) throws IOException {
    Path wireFolder = Files.createDirectories(Path.of(args[0]));
    Path jsonFolder = Files.createDirectories(Path.of(args[1]));
    for (int number = 0; number < FuzzCase.COUNT; number++) {
      FuzzCase fuzzCase = FuzzCase.numbered(number);
      RandomPayloads payloads = new RandomPayloads(fuzzCase.schema, new Random(number));
      for (int i = 0; i < PAYLOADS_PER_CASE; i++) {
        String name = "seed-" + number + "-" + i;
        byte[] payload = payloads.next();
        Files.write(wireFolder.resolve(name), FuzzCase.input(number, payload));
        String json = fuzzCase.storage.udfInput(payload);
        if (json.startsWith("{")) {
          Files.write(jsonFolder.resolve(name), FuzzCase.input(number, json.getBytes(UTF_8)));
          // In a short text, more mutations land on a value and leave it JSON.
          for (Map.Entry<String, JsonNode> member : Oracle.JSON.readTree(json).properties()) {
            Files.write(
                jsonFolder.resolve(name + "-" + member.getKey().replaceAll("\\W", "")),
                FuzzCase.input(number, Oracle.JSON.writeValueAsBytes(member)));
          }
        }
      }
    }
  }
}
