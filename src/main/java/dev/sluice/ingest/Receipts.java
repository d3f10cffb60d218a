package dev.sluice.ingest;

import dev.sluice.ingest.UdfStages.Pending;
import dev.sluice.io.MessageCoder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;

/**
 * A pending message as the bytes that travel to Python and back. Running jobs hold this form, so
 * changing it breaks {@code --update}.
 */
final class Receipts {
  private static final NullableCoder<String> UNKNOWN_FIELD = NullableCoder.of(StringUtf8Coder.of());

  /** Room for the id, the time and a few attributes. */
  private static final int HEADROOM_BYTES = 128;

  private Receipts() {}

  static byte[] encode(Pending pending) {
    ByteArrayOutputStream out =
        new ByteArrayOutputStream(pending.message().data().length + HEADROOM_BYTES);
    try {
      MessageCoder.INSTANCE.encode(pending.message(), out);
      UNKNOWN_FIELD.encode(pending.unknownField(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  static Pending decode(byte[] receipt) {
    InputStream in = new ByteArrayInputStream(receipt);
    try {
      return new Pending(MessageCoder.INSTANCE.decode(in), UNKNOWN_FIELD.decode(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
