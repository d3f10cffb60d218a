package dev.sluice.proto;

/** Bytes that are not a message of the expected type. It has no stack trace, to stay cheap. */
public final class MalformedMessageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MalformedMessageException(String message) {
    super(message, null, false, false);
  }
}
