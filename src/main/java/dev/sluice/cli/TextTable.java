package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.OutputJson;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Rows laid out in columns, for a person. Long values are cut; the last column gets more room. */
final class TextTable {
  private static final int MAX_WIDTH = 32;
  private static final int MAX_LAST_WIDTH = 110;
  private static final JsonFactory JSON = new JsonFactory();

  private final List<List<String>> rows = new ArrayList<>();
  private List<String> header = List.of();
  private int rowCount;

  void setHeader(List<String> names) {
    header = names;
  }

  int rowCount() {
    return rowCount;
  }

  void addRow(List<Column> columns, @Nullable Object[] values) throws IOException {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      cells.add(text(columns.get(i), values[i]).replace("\n", "\\n"));
    }
    addRow(cells);
  }

  /** The last cell may have several lines. */
  void addRow(List<String> cells) {
    rowCount++;
    List<String> line = cells;
    for (String last : Splitter.on('\n').split(Iterables.getLast(cells))) {
      List<String> shown = new ArrayList<>();
      line.subList(0, cells.size() - 1).forEach(cell -> shown.add(fit(cell, MAX_WIDTH)));
      shown.add(fit(last, MAX_LAST_WIDTH));
      rows.add(shown);
      line = Collections.nCopies(cells.size(), "");
    }
  }

  private static String text(Column column, @Nullable Object value) throws IOException {
    if (value == null) {
      return "NULL";
    }
    if (!column.repeated() && column.type() != ColumnType.RECORD) {
      return OutputJson.toText(value);
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      OutputJson.writeValue(column, value, json);
    }
    return text.toString();
  }

  /** Control characters in a value must not steer the terminal. */
  private static String fit(String cell, int width) {
    return CharMatcher.javaIsoControl().replaceFrom(StringUtils.abbreviate(cell, width), '?');
  }

  void print(Console console) throws IOException {
    int[] widths = new int[header.size()];
    for (List<String> row : Iterables.concat(List.of(header), rows)) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    List<String> rule = Arrays.stream(widths).mapToObj("-"::repeat).toList();
    for (List<String> row : Iterables.concat(List.of(header, rule), rows)) {
      console.print(
          IntStream.range(0, widths.length)
              .mapToObj(i -> Strings.padEnd(row.get(i), widths[i], ' '))
              .collect(joining("  "))
              .stripTrailing());
    }
  }
}
