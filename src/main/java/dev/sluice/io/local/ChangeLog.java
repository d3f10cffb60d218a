package dev.sluice.io.local;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sluice.io.Upserts;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Applies upserts and deletions as BigQuery does: for each key the highest sequence number wins,
 * and a tie goes to the latest. The numbers are kept, so that an old change cannot undo a deletion.
 */
final class ChangeLog {
  static final String CREATE =
      "CREATE TABLE __sluice.sequences (row_key VARCHAR, sequence VARCHAR)";

  private static final int SECTIONS = 4;
  private static final int SECTION_DIGITS = 16;
  private static final ImmutableList<Column> BOOKKEEPING =
      ImmutableList.of(
          Column.of("__root__key", ColumnType.STRING),
          Column.of("__root__sequence", ColumnType.STRING),
          Column.of("__root__delete", ColumnType.BOOLEAN));

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Winner(String sequence, boolean delete, @Nullable Object[] row) {}

  private final Map<String, Winner> winners = new LinkedHashMap<>();

  void add(Upserts.Change change, @Nullable Object[] row) {
    ArrayNode key = JsonNodeFactory.instance.arrayNode();
    change.key().forEach(key::add);
    winners.merge(
        key.toString(),
        new Winner(comparable(change.sequence()), change.delete(), row),
        (earlier, later) -> later.sequence.compareTo(earlier.sequence) >= 0 ? later : earlier);
  }

  /** Padded, so that text order is the order of the numbers. */
  private static String comparable(String sequence) {
    String padded =
        Splitter.on('/')
            .splitToStream(sequence.toLowerCase(Locale.ROOT))
            .map(section -> Strings.padStart(section, SECTION_DIGITS, '0'))
            .collect(joining());
    return Strings.padEnd(padded, SECTIONS * SECTION_DIGITS, '0');
  }

  void apply(DuckDBConnection connection, String table, List<Column> columns, List<String> key)
      throws SQLException {
    List<Column> staged = ImmutableList.copyOf(Iterables.concat(columns, BOOKKEEPING));
    try (Statement statement = connection.createStatement()) {
      // A temporary table hides one of the same name, and no BigQuery table can have this one.
      statement.execute("CREATE TEMP TABLE sluice$changes (" + DuckTypes.definitions(staged) + ")");
      try (DuckDBAppender appender = connection.createAppender("temp", "main", "sluice$changes")) {
        for (Map.Entry<String, Winner> entry : winners.entrySet()) {
          @Nullable Object[] row = Arrays.copyOf(entry.getValue().row, staged.size());
          System.arraycopy(
              new Object[] {entry.getKey(), entry.getValue().sequence, entry.getValue().delete},
              0,
              row,
              columns.size(),
              BOOKKEEPING.size());
          DuckTypes.appendRow(staged, row, appender);
        }
        appender.flush();
      }
      String sameKey =
          key.stream()
              .map(DuckTypes::quote)
              .map(column -> "kept." + column + " = change." + column)
              .collect(joining(" AND "));
      statement.execute(
          """
          DELETE FROM temp.sluice$changes change USING __sluice.sequences seen
            WHERE seen.row_key = change.__root__key AND seen.sequence > change.__root__sequence;
          DELETE FROM __sluice.sequences WHERE row_key IN (SELECT __root__key FROM temp.sluice$changes);
          INSERT INTO __sluice.sequences SELECT __root__key, __root__sequence FROM temp.sluice$changes;
          DELETE FROM %1$s kept USING temp.sluice$changes change WHERE %2$s;
          INSERT INTO %1$s SELECT * EXCLUDE (__root__key, __root__sequence, __root__delete)
            FROM temp.sluice$changes WHERE NOT __root__delete
          """
              .formatted(table, sameKey));
    }
  }
}
