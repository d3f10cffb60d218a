package dev.sluice.table;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a table is stored and keyed. Columns are named as the schema spells them. */
public record TableOptions(
    @Nullable Partitioning partitioning,
    ImmutableList<String> clustering,
    ImmutableList<String> primaryKey)
    implements Serializable {
  public static final TableOptions NONE =
      new TableOptions(null, ImmutableList.of(), ImmutableList.of());

  /** How much time one partition holds. */
  public enum Period {
    HOUR,
    DAY,
    MONTH,
    YEAR
  }

  /**
   * Partitions by time.
   *
   * @param column empty to partition by the time of writing
   * @param expiration zero to keep partitions for good
   */
  public record Partitioning(Period period, String column, Duration expiration)
      implements Serializable {}
}
