package dev.sluice.bench;

/** The two sides made different rows of one message, so timing them would compare nothing. */
final class RowsDifferException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  RowsDifferException(String message) {
    super(message);
  }
}
