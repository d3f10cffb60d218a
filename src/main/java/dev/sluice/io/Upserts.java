package dev.sluice.io;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.UnsignedLong;
import dev.sluice.table.BadValueException;
import dev.sluice.table.Column;
import dev.sluice.table.OutputJson;
import dev.sluice.table.TableSchema;
import dev.sluice.table.Times;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes each row a change to the row with its key, as BigQuery's change data capture takes it.
 *
 * @param sequence the column whose highest value wins, or empty for the latest arrival to win
 * @param delete the BOOLEAN column that marks a deletion, or empty
 */
public record Upserts(ImmutableList<String> key, String sequence, String delete)
    implements Serializable {
  private static final Pattern SECTIONS =
      Pattern.compile("\\p{XDigit}{1,16}(/\\p{XDigit}{1,16}){0,3}");

  /** {@code sequence} is a {@code _CHANGE_SEQUENCE_NUMBER}, or empty. */
  public record Change(List<String> key, String sequence, boolean delete) {}

  /** Reads rows of the schema. A row that is no valid change is a {@link BadValueException}. */
  public Function<@Nullable Object[], Change> reader(TableSchema schema) {
    List<String> names = schema.columns().stream().map(Column::name).toList();
    int[] keyIndexes = key.stream().mapToInt(names::indexOf).toArray();
    int sequenceIndex = names.indexOf(sequence);
    int deleteIndex = names.indexOf(delete);
    return row ->
        new Change(
            Arrays.stream(keyIndexes)
                .mapToObj(
                    index ->
                        OutputJson.toText(required(row[index], names.get(index), "primaryKey")))
                .toList(),
            sequenceIndex < 0
                ? ""
                : sequenceNumber(required(row[sequenceIndex], sequence, "sequenceField")),
            deleteIndex >= 0 && row[deleteIndex] instanceof Boolean marked && marked);
  }

  private static Object required(@Nullable Object value, String column, String parameter) {
    if (value == null) {
      throw new BadValueException("it is NULL, and the " + parameter + " needs a value; set one")
          .inField(column);
    }
    return value;
  }

  private String sequenceNumber(Object value) {
    if (value instanceof String text && SECTIONS.matcher(text).matches()) {
      return text;
    }
    Object number = value instanceof Instant time ? (Object) Times.epochMicros(time) : value;
    try {
      if (number instanceof Number) {
        return UnsignedLong.valueOf(new BigDecimal(number.toString()).toBigIntegerExact())
            .toString(16);
      }
    } catch (ArithmeticException | IllegalArgumentException outOfRange) {
      // Reported below, with the other values that have no place in the order.
    }
    throw new BadValueException(
            BadValueException.quote(OutputJson.toText(value))
                + " cannot order changes; use a whole number from 0 to 2^64-1, a time from 1970 on,"
                + " or up to four groups of hex digits joined by /")
        .inField(sequence);
  }
}
