package dev.sluice.io;

import java.io.IOException;

/** The caller may not do this. Another identity, such as the workers', may be allowed. */
public final class PermissionDeniedException extends IOException {
  private static final long serialVersionUID = 1L;

  public PermissionDeniedException(String message) {
    super(message);
  }
}
