package dev.sluice.table;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** BigQuery's column types, under the names that its schema files use. */
public enum ColumnType {
  STRING,
  BYTES,
  INTEGER,
  FLOAT,
  NUMERIC,
  BIGNUMERIC,
  BOOLEAN,
  TIMESTAMP,
  DATE,
  TIME,
  DATETIME,
  GEOGRAPHY,
  JSON,
  INTERVAL,
  /** A table may have such a column, but Sluice does not write to it. */
  RANGE,
  RECORD;

  private static final ImmutableMap<String, ColumnType> ALIASES =
      ImmutableMap.of(
          "INT64",
          INTEGER,
          "FLOAT64",
          FLOAT,
          "BOOL",
          BOOLEAN,
          "STRUCT",
          RECORD,
          "DECIMAL",
          NUMERIC,
          "BIGDECIMAL",
          BIGNUMERIC);

  /** Finds a type by its schema-file or GoogleSQL name, in any letter case. */
  public static Optional<ColumnType> named(String name) {
    String upper = name.strip().toUpperCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(type -> type.name().equals(upper))
        .findFirst()
        .or(() -> Optional.ofNullable(ALIASES.get(upper)));
  }
}
