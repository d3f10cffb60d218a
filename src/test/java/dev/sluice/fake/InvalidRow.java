package dev.sluice.fake;

/** A refusal of one row. */
final class InvalidRow extends RuntimeException {
  /** The path of the column at fault, or empty. */
  final String location;

  InvalidRow(String location, String message) {
    super(message, null, false, false);
    this.location = location;
  }
}
