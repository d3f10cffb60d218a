package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import org.apache.commons.io.output.ProxyOutputStream;

/** A command's two outputs. On a terminal, the last line of stderr can be a status that changes. */
final class Console {
  private static final String ERASE_LINE = "\r\033[K";
  private static final CharMatcher CONTROLS =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  /** The reader of stdout has gone, as {@code head} does. That ends a command quietly. */
  static final class ClosedException extends IOException {
    private static final long serialVersionUID = 1L;

    ClosedException(IOException cause) {
      super(cause);
    }
  }

  private final OutputStream out;
  private final PrintStream err;
  private final boolean outIsTerminal;
  private final boolean errIsTerminal;
  private String status = "";

  Console(OutputStream out, OutputStream err, boolean outIsTerminal, boolean errIsTerminal) {
    this.out =
        new BufferedOutputStream(
            new ProxyOutputStream(out) {
              @Override
              protected void handleIOException(IOException e) throws IOException {
                throw String.valueOf(e.getMessage()).contains("Broken pipe")
                    ? new ClosedException(e)
                    : e;
              }
            },
            1 << 16);
    this.err = new PrintStream(err, true, UTF_8);
    this.outIsTerminal = outIsTerminal;
    this.errIsTerminal = errIsTerminal;
  }

  /** Java cannot tell which stream is a terminal, so the launcher says. */
  static Console ofProcess() {
    String terminals = System.getProperty("sluice.terminals", "");
    return new Console(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        terminals.contains("1"),
        terminals.contains("2"));
  }

  OutputStream out() {
    return out;
  }

  boolean outIsTerminal() {
    return outIsTerminal;
  }

  boolean errIsTerminal() {
    return errIsTerminal;
  }

  /** Prints a line of a result. */
  void print(String line) throws IOException {
    out.write((line + "\n").getBytes(UTF_8));
  }

  /** A generator of JSON Lines on stdout. Closing it leaves stdout open. */
  JsonGenerator jsonLines() throws IOException {
    return new ObjectMapper()
        .createGenerator(out)
        .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
        .setRootValueSeparator(null);
  }

  /** Prints a line on stderr. It may quote users' text, which must not steer the terminal. */
  synchronized void say(String line) {
    err.print(
        (status.isEmpty() ? "" : ERASE_LINE) + CONTROLS.replaceFrom(line, '?') + "\n" + status);
  }

  /** Shows a status on a terminal; "" removes it. */
  synchronized void showStatus(String line) {
    if (errIsTerminal) {
      status = line;
      err.print(ERASE_LINE + line);
    }
  }

  void flush() {
    try {
      out.flush();
    } catch (ClosedException e) {
      // Nobody is left to read it.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
