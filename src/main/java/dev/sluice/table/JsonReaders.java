package dev.sluice.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;

/** Readers that take JSON as BigQuery does, knowing only the column. */
public final class JsonReaders {
  private JsonReaders() {}

  /** Reads the column's whole value: for a REPEATED one, the array. */
  public static JsonValueReader column(Slot slot, boolean ignoreUnknownKeys) {
    JsonValueReader element = element(slot, ignoreUnknownKeys);
    return slot.repeated ? array(slot, element) : element;
  }

  /** Reads one value of the column's type. */
  public static JsonValueReader element(Slot slot, boolean ignoreUnknownKeys) {
    return slot.type == ColumnType.RECORD
        ? record(slot, JsonRecordReader.asBigQueryReads(slot.children, ignoreUnknownKeys))
        : scalar(slot);
  }

  public static JsonValueReader record(Slot slot, JsonValueReader fields) {
    return (in, out) -> {
      int mark = out.beginRecord(slot);
      fields.read(in, out);
      out.endRecord(slot, mark);
    };
  }

  public static JsonValueReader array(Slot slot, JsonValueReader element) {
    return (in, out) -> {
      if (in.currentToken() != JsonToken.START_ARRAY) {
        throw Values.mismatch(describe(in), slot);
      }
      readElements(slot, element, in, out);
    };
  }

  /** Reads an element from each member of the array or object that the parser has just opened. */
  public static void readElements(
      Slot slot, JsonValueReader element, JsonParser in, RowWriter<?> out) throws IOException {
    int mark = out.beginArray(slot);
    for (int index = 0; !in.nextToken().isStructEnd(); index++) {
      try {
        if (element.isNull(in)) {
          throw new BadValueException("BigQuery's arrays cannot hold null; leave it out");
        }
        element.read(in, out);
      } catch (BadValueException e) {
        throw e.atIndex(index);
      }
    }
    out.endArray(slot, mark);
  }

  /** Writes the value's own JSON text to a JSON or STRING column. */
  public static JsonValueReader verbatim(Slot slot) {
    ByteSink json = JsonText.newScratch();
    return (in, out) -> {
      try {
        JsonText.copy(in, json);
        Values.putJson(slot, json, out);
      } finally {
        // Now, not on the next use: every column has a buffer, and each could keep a huge value.
        json.clear();
      }
    };
  }

  private static JsonValueReader scalar(Slot slot) {
    if (slot.type == ColumnType.JSON) {
      // As in streaming inserts, a string holds JSON text.
      JsonValueReader verbatim = verbatim(slot);
      return (in, out) -> {
        if (isText(in)) {
          Values.putText(slot, in.getText(), out);
        } else {
          verbatim.read(in, out);
        }
      };
    }
    return (in, out) -> {
      switch (in.currentToken()) {
        case VALUE_STRING, FIELD_NAME -> Values.putText(slot, in.getText(), out);
        case VALUE_TRUE, VALUE_FALSE -> Values.putBoolean(slot, in.getBooleanValue(), out);
        case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> putNumber(slot, in, out);
        default -> throw Values.mismatch(describe(in), slot);
      }
    };
  }

  private static void putNumber(Slot slot, JsonParser in, RowWriter<?> out) throws IOException {
    boolean whole = in.currentToken() == JsonToken.VALUE_NUMBER_INT;
    if (slot.type == ColumnType.STRING) {
      Values.putText(slot, in.getText(), out);
    } else if (slot.type == ColumnType.TIMESTAMP) {
      out.writeTimestamp(slot, Times.epochMicros(Decimals.parse(in.getText(), slot.type)));
    } else if (whole && in.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      Values.putInteger(slot, in.getLongValue(), out);
    } else if (whole) {
      Values.putWholeNumber(slot, new BigDecimal(in.getBigIntegerValue()), out);
    } else if (slot.type == ColumnType.FLOAT) {
      double value = in.getDoubleValue();
      // Only the text tells Infinity from a number that overflowed to it.
      out.writeFloat(slot, Double.isFinite(value) ? value : Floats.parse(in.getText()));
    } else {
      Values.putDecimal(slot, Decimals.parse(in.getText(), slot.type), out);
    }
  }

  /**
   * Whether the current token is a string. An object's key counts, so that it can feed a column.
   */
  public static boolean isText(JsonParser in) {
    return in.currentToken() == JsonToken.VALUE_STRING || in.currentToken() == JsonToken.FIELD_NAME;
  }

  /** The current value as an error message shows it. */
  public static String describe(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT -> "an object";
      case START_ARRAY -> "an array";
      case VALUE_STRING, FIELD_NAME -> BadValueException.quote(in.getText());
      default -> in.getText();
    };
  }
}
