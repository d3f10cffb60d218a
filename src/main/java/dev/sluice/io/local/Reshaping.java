package dev.sluice.io.local;

import com.google.common.collect.Iterables;
import dev.sluice.table.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Fits rows to a table that has gained columns since they were encoded. */
final class Reshaping {
  private Reshaping() {}

  /** Throws if the table lacks one of the rows' columns, which is a fault of the table's. */
  static UnaryOperator<@Nullable Object[]> between(List<Column> from, List<Column> to)
      throws IOException {
    if (from.equals(to)) {
      return row -> row;
    }
    int[] places = new int[from.size()];
    List<UnaryOperator<@Nullable Object[]>> records = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      Column column = from.get(i);
      places[i] =
          Iterables.indexOf(
              to,
              other ->
                  other.name().equals(column.name()) && other.typeText().equals(column.typeText()));
      if (places[i] < 0) {
        throw new IOException(
            "the table has no column " + column.name() + " of type " + column.typeText());
      }
      records.add(between(column.fields(), to.get(places[i]).fields()));
    }
    return row -> {
      @Nullable Object[] reshaped = new Object[to.size()];
      for (int i = 0; i < places.length; i++) {
        reshaped[places[i]] = reshape(row[i], records.get(i));
      }
      return reshaped;
    };
  }

  private static @Nullable Object reshape(
      @Nullable Object value, UnaryOperator<@Nullable Object[]> records) {
    if (value instanceof List<?> elements) {
      return elements.stream().map(element -> reshape(element, records)).toList();
    }
    return value instanceof Object[] record ? records.apply(record) : value;
  }
}
