package dev.sluice.proto;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import dev.sluice.table.RowEncoding;
import dev.sluice.table.TableSchema;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/**
 * A random schema and its plans. A fuzzer's input is one byte that picks the case, then the
 * payload. The plans live on from input to input, as a job's do, so state that leaks between
 * messages shows.
 */
final class FuzzCase {
  static final int COUNT = 20;
  private static final Map<Integer, FuzzCase> CASES = new HashMap<>();

  final ProtoSchema schema;
  final WireComparison wire;
  final JsonComparison json;

  /** Routes into a table whose columns have other types than the inferred ones. */
  final Routes storage;

  final Routes insertAll;

  private FuzzCase(int number) {
    Random random = new Random(number * 7919L);
    this.schema = RandomSchema.next(random);
    PlanSettings settings = new PlanSettings(random.nextBoolean(), ImmutableMap.of(), false);
    this.wire = new WireComparison(schema, settings);
    this.json = new JsonComparison(schema, settings);
    TableSchema table = RandomTables.next(schema.message(), random);
    PlanSettings other =
        new PlanSettings(
            settings.preserveProtoFieldNames(), ImmutableMap.of(), random.nextBoolean());
    this.storage = new Routes(schema, other, table, RowEncoding.STORAGE_WRITE);
    this.insertAll = new Routes(schema, other, table, RowEncoding.INSERT_ALL);
  }

  static FuzzCase numbered(int number) {
    return CASES.computeIfAbsent(number, FuzzCase::new);
  }

  static FuzzCase of(byte[] input) {
    return numbered(input.length == 0 ? 0 : Math.floorMod(input[0], COUNT));
  }

  static byte[] payload(byte[] input) {
    return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
  }

  static byte[] input(int number, byte[] payload) {
    return Bytes.concat(new byte[] {(byte) number}, payload);
  }
}
