package dev.sluice.table;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sluice.table.Column.Bounds;
import dev.sluice.table.Column.Mode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Table schemas in one line, such as {@code id STRING, tags REPEATED RECORD<key STRING>}. */
public final class Schemas {
  private Schemas() {}

  public static TableSchema parse(String text) {
    Deque<String> words = new ArrayDeque<>();
    Pattern.compile("[<>]|[^\\s,<>]+").matcher(text).results().forEach(w -> words.add(w.group()));
    return new TableSchema(columns(words));
  }

  private static List<Column> columns(Deque<String> words) {
    List<Column> columns = new ArrayList<>();
    for (String name = words.poll(); name != null && !name.equals(">"); name = words.poll()) {
      Mode mode =
          ColumnType.named(words.element()).isPresent() ? Mode.NULLABLE : Mode.valueOf(words.pop());
      Column column = Column.of(name, ColumnType.valueOf(words.pop())).withMode(mode);
      if (column.type() == ColumnType.RECORD) {
        words.pop();
        column = column.withFields(columns(words));
      }
      columns.add(column);
    }
    return columns;
  }

  public static String toText(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                column.name()
                    + (column.mode() == Mode.NULLABLE ? " " : " " + column.mode() + " ")
                    + column.type()
                    + (column.fields().isEmpty() ? "" : "<" + toText(column.fields()) + ">"))
        .collect(joining(", "));
  }

  /** The one column of {@code text}, with a default expression. */
  public static Column withDefault(String text, String expression) {
    Column column = parse(text).columns().get(0);
    return new Column(
        column.name(),
        column.type(),
        column.mode(),
        column.fields(),
        "",
        expression,
        Bounds.NONE,
        ImmutableMap.of());
  }
}
