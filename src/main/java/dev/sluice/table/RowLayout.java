package dev.sluice.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A table's schema as one job writes it.
 *
 * @param takingDefaults the top-level columns where a missing value means the column's default
 *     expression; anywhere else it means NULL
 * @param reserved the top-level columns that the job fills from something other than the payload
 */
public record RowLayout(
    TableSchema schema, ImmutableSet<String> takingDefaults, ImmutableSet<String> reserved)
    implements Serializable {

  /** A layout in which the columns that pass {@code mayBeOmitted} take their defaults. */
  public static RowLayout of(TableSchema schema, Predicate<Column> mayBeOmitted) {
    return new RowLayout(
        schema,
        schema.columns().stream()
            .filter(column -> column.defaultExpression() != null)
            .filter(mayBeOmitted)
            .map(Column::name)
            .collect(ImmutableSet.toImmutableSet()),
        ImmutableSet.of());
  }

  public RowLayout reserving(Set<String> columns) {
    return new RowLayout(
        schema,
        Sets.difference(takingDefaults, columns).immutableCopy(),
        ImmutableSet.copyOf(columns));
  }

  public ImmutableList<Slot> newSlots() {
    return Slot.of(schema.columns(), takingDefaults);
  }

  /** The slots that a plan may write. */
  public List<Slot> newPayloadSlots() {
    return newSlots().stream().filter(slot -> !reserved.contains(slot.name())).toList();
  }
}
