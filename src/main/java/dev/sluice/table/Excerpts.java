package dev.sluice.table;

/** Cuts text short for a message or a description. */
public final class Excerpts {
  private static final String ELLIPSIS = "...";

  private Excerpts() {}

  /** At most {@code maxChars} chars, never ending in half of a surrogate pair. */
  public static String of(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    int end = maxChars - ELLIPSIS.length();
    return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end)
        + ELLIPSIS;
  }
}
