package dev.sluice.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.io.Serializable;
import java.util.function.Predicate;

/**
 * A table's schema as one job writes it.
 *
 * @param takingDefaults the top-level columns where a missing value means the column's default
 *     expression; anywhere else it means NULL
 */
public record RowLayout(TableSchema schema, ImmutableSet<String> takingDefaults)
    implements Serializable {

  /** A layout in which the columns that pass {@code mayBeOmitted} take their defaults. */
  public static RowLayout of(TableSchema schema, Predicate<Column> mayBeOmitted) {
    return new RowLayout(
        schema,
        schema.columns().stream()
            .filter(column -> column.defaultExpression() != null)
            .filter(mayBeOmitted)
            .map(Column::name)
            .collect(ImmutableSet.toImmutableSet()));
  }

  public ImmutableList<Slot> newSlots() {
    return Slot.of(schema.columns(), takingDefaults);
  }
}
