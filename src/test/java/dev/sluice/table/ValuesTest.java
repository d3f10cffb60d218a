package dev.sluice.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.sluice.table.Column.Bounds;
import dev.sluice.table.Column.Mode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How text lands in a column of each type. */
class ValuesTest {
  /** The value as both encodings hold it. */
  private static String land(Column column, String text) {
    RowLayout layout = RowLayout.of(new TableSchema(List.of(column)), any -> false);
    List<Object> values = new ArrayList<>();
    for (RowEncoding encoding : RowEncoding.values()) {
      RowWriter<byte[]> out = encoding.newWriter();
      out.beginRow();
      Values.putText(layout.newSlots().get(0), text, out);
      values.add(encoding.newReader(layout).apply(out.endRow())[0]);
    }
    assertThat(values.get(0)).isEqualTo(values.get(1));
    return OutputJson.toText(values.get(0));
  }

  private static Column bounded(ColumnType type, Bounds bounds) {
    return new Column("c", type, Mode.NULLABLE, List.of(), "", null, bounds, ImmutableMap.of());
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER    | ' +12 ' | 12
          INTEGER    | -0x1F | -31
          FLOAT      | .5e1 | 5.0
          FLOAT      | -INF | -Infinity
          FLOAT      | 2e23 | 2.0E23
          BOOLEAN    | TRUE | true
          BYTES      | -_8 | +/8=
          NUMERIC    | 0.0000000005 | 0.000000001
          NUMERIC    | -0.00000000049 | 0
          NUMERIC    | 1e-999999999 | 0
          NUMERIC    | 99999999999999999999999999999.999999999 | 99999999999999999999999999999.999999999
          BIGNUMERIC | -578960446186580977117854925043439539266.34992332820282019728792003956564819968 | -578960446186580977117854925043439539266.34992332820282019728792003956564819968
          DATE       | 2024-2-9 | 2024-02-09
          TIME       | 1:2:3.1234569 | 01:02:03.123456
          TIME       | 23:59:60 | 00:00:00
          DATETIME   | 0001-01-01 | 0001-01-01T00:00:00
          DATETIME   | 9999-12-31t23:59:59.999999 | 9999-12-31T23:59:59.999999
          TIMESTAMP  | 2024/03/01 12:00 | 2024-03-01T12:00:00Z
          TIMESTAMP  | 2024-03-01 12:00:00 UTC | 2024-03-01T12:00:00Z
          TIMESTAMP  | 2024-03-01T12:00:00-8:30 | 2024-03-01T20:30:00Z
          TIMESTAMP  | 2024-07-01 12:00:00 Europe/Paris | 2024-07-01T10:00:00Z
          JSON       | { "a" : 1.50 } | {"a":1.50}
          GEOGRAPHY  | LINESTRING(0 0, 1 1) | LINESTRING(0 0, 1 1)
          GEOGRAPHY  | {"type":"Point","coordinates":[1,2]} | {"type":"Point","coordinates":[1,2]}
          INTERVAL   | 1-2 3 4:5:6.789 | 1-2 3 4:5:6.789
          """)
  void parses(ColumnType type, String text, String expected) {
    assertThat(land(Column.of("c", type), text)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER    | 1.0 | expected a whole number
          INTEGER    | ١٢ | expected a whole number
          INTEGER    | 9223372036854775808 | make the column NUMERIC
          FLOAT      | 1e999 | too large for FLOAT
          FLOAT      | 1d | expected a number
          BOOLEAN    | 1 | expected true or false
          BYTES      | a | expected base64
          NUMERIC    | 99999999999999999999999999999.9999999995 | use a wider column type
          BIGNUMERIC | 5.8e38 | use a wider column type
          DATE       | 2024-03-01 00:00 | expected YYYY-MM-DD
          DATE       | 0000-01-01 | is not a date in the years 1 to 9999
          TIME       | 12:60:00 | is not a time of day
          DATETIME   | 2024-03-01T12:00:00Z | expected YYYY-MM-DD HH:MM:SS[.ffffff]
          TIMESTAMP  | 0001-01-01 00:00:00+01 | outside the years 1 to 9999
          TIMESTAMP  | 2024-03-01 12:00:00 Mars/Olympus | expected YYYY-MM-DD HH:MM:SS[.ffffff][zone]
          JSON       | hello | is not a valid JSON text
          GEOGRAPHY  | POINT(0 91) | expected WKT
          INTERVAL   | P1D | expected Y-M D H:M:S[.F]
          """)
  void refuses(ColumnType type, String text, String message) {
    assertThatThrownBy(() -> land(Column.of("c", type), text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aDecimalRoundsToItsColumnsScaleInItsColumnsMode() {
    assertThat(land(bounded(ColumnType.NUMERIC, new Bounds(0, 3, 1, false)), "-0.25"))
        .isEqualTo("-0.3");
    assertThat(land(bounded(ColumnType.NUMERIC, new Bounds(0, 3, 1, true)), "-0.25"))
        .isEqualTo("-0.2");
  }

  @Test
  void roundingMayCarryADecimalPastItsPrecision() {
    assertThatThrownBy(() -> land(bounded(ColumnType.NUMERIC, new Bounds(0, 3, 1, false)), "99.95"))
        .hasMessageStartingWith("99.95 does not fit NUMERIC(3, 1)");
  }

  @Test
  void aMaximumLengthCountsCharacters() {
    Column column = bounded(ColumnType.STRING, new Bounds(2, 0, 0, false));
    assertThat(land(column, "🎲🎲")).isEqualTo("🎲🎲");
    assertThatThrownBy(() -> land(column, "abc"))
        .hasMessageStartingWith("a value of length 3 does not fit STRING(2)");
  }

  @Test
  void anErrorQuotesLongTextWithoutSplittingACharacter() {
    assertThatThrownBy(() -> land(Column.of("c", ColumnType.DATE), "🎲".repeat(99)))
        .hasMessageStartingWith('"' + "🎲".repeat(48) + "...\" is not");
  }
}
