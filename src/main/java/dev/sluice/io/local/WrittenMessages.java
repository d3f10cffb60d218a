package dev.sluice.io.local;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sluice.io.Message;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * Which messages' rows a table holds. It is stored in the transaction that writes them, so a job
 * that is killed before acknowledging does not write them again.
 */
final class WrittenMessages {
  static final String CREATE =
      "CREATE TABLE __sluice.written (cursor_id BIGINT, from_sequence BIGINT, until_sequence"
          + " BIGINT)";

  private final Map<Long, RangeSet<Long>> byCursor = new HashMap<>();

  private WrittenMessages() {}

  static WrittenMessages load(Connection connection) throws SQLException {
    WrittenMessages written = new WrittenMessages();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("FROM __sluice.written")) {
      while (rows.next()) {
        written.of(rows.getLong(1)).add(Range.closedOpen(rows.getLong(2), rows.getLong(3)));
      }
    }
    return written;
  }

  boolean contains(Message.Position position) {
    return of(position.cursorId()).contains(position.sequence());
  }

  void add(Message.Position position) {
    RangeSet<Long> written = of(position.cursorId());
    written.add(Range.closedOpen(position.sequence(), position.sequence() + 1));
    // Closes the gaps left by messages with no rows, so that the set stays small.
    written.add(Range.closedOpen(0L, position.acknowledged()));
  }

  void save(DuckDBConnection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("DELETE FROM __sluice.written");
    }
    try (DuckDBAppender appender = connection.createAppender("__sluice", "written")) {
      for (Map.Entry<Long, RangeSet<Long>> cursor : byCursor.entrySet()) {
        for (Range<Long> range : cursor.getValue().asRanges()) {
          appender
              .beginRow()
              .append(cursor.getKey())
              .append(range.lowerEndpoint())
              .append(range.upperEndpoint())
              .endRow();
        }
      }
      appender.flush();
    }
  }

  private RangeSet<Long> of(long cursorId) {
    return byCursor.computeIfAbsent(cursorId, unused -> TreeRangeSet.create());
  }
}
