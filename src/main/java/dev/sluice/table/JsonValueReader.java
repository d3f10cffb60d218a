package dev.sluice.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** Reads one JSON value into one column. An instance serves one thread. */
@FunctionalInterface
public interface JsonValueReader {
  /** A question about the parser's current token. */
  @FunctionalInterface
  interface Test {
    boolean holds(JsonParser in) throws IOException;
  }

  /** Consumes the value that starts at the parser's current token. */
  void read(JsonParser in, RowWriter<?> out) throws IOException;

  /** Whether the current token stands for no value, so that {@link #read} is not called. */
  default boolean isNull(JsonParser in) throws IOException {
    return in.currentToken() == JsonToken.VALUE_NULL;
  }

  /** This reader with another idea of null. */
  default JsonValueReader nullWhen(Test test) {
    JsonValueReader reader = this;
    return new JsonValueReader() {
      @Override
      public void read(JsonParser in, RowWriter<?> out) throws IOException {
        reader.read(in, out);
      }

      @Override
      public boolean isNull(JsonParser in) throws IOException {
        return test.holds(in);
      }
    };
  }
}
