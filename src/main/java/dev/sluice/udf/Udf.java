package dev.sluice.udf;

import dev.sluice.table.RefusedException;
import java.io.Serializable;

/**
 * A user's Python function.
 *
 * @param fileName names the file in messages; it is never opened
 * @param source the file's text, which may have a byte order mark, CRLF and common indentation
 * @param timeoutSec how long one call may take
 */
public record Udf(String fileName, String source, String functionName, int timeoutSec)
    implements Serializable {
  public Udf {
    if (timeoutSec < 1) {
      throw new RefusedException("--udfTimeoutSec must be at least 1, not " + timeoutSec);
    }
  }
}
