package dev.sluice.table;

/**
 * A value that does not fit its column. It gathers its path as it passes up through records and
 * arrays, so the hot path keeps none. It has no stack trace: half a stream may be poison.
 */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_QUOTED_CHARS = 100;

  private final String problem;
  private String path = "";

  public BadValueException(String problem) {
    super(null, null, false, false);
    this.problem = problem;
  }

  /** A user's text in quotes, cut short. */
  public static String quote(String text) {
    return '"' + Excerpts.of(text, MAX_QUOTED_CHARS) + '"';
  }

  static BadValueException notA(Object type, String text, String cure) {
    return new BadValueException(quote(text) + " is not a valid " + type + "; " + cure);
  }

  public BadValueException inField(String name) {
    // A key from a UDF can be of any length.
    return under(Excerpts.of(name, TableSchema.MAX_NAME_LENGTH));
  }

  public BadValueException atIndex(int index) {
    return under("[" + index + "]");
  }

  private BadValueException under(String step) {
    path = step + (path.isEmpty() || path.startsWith("[") ? "" : ".") + path;
    return this;
  }

  @Override
  public String getMessage() {
    return path.isEmpty() ? problem : path + ": " + problem;
  }
}
