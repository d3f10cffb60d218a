package dev.sluice.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;

/** Encodes {@link MessageRows}. */
public final class MessageRowsCoder extends AtomicCoder<MessageRows> {
  public static final MessageRowsCoder INSTANCE = new MessageRowsCoder();

  private static final long serialVersionUID = 1L;
  private static final ListCoder<byte[]> ROWS = ListCoder.of(ByteArrayCoder.of());
  private static final NullableCoder<String> TEXT = NullableCoder.of(StringUtf8Coder.of());

  private MessageRowsCoder() {}

  @Override
  public void encode(MessageRows value, OutputStream out) throws IOException {
    MessageCoder.INSTANCE.encode(value.original(), out);
    ROWS.encode(value.rows(), out);
    TEXT.encode(value.unknownField(), out);
  }

  @Override
  public MessageRows decode(InputStream in) throws IOException {
    return new MessageRows(MessageCoder.INSTANCE.decode(in), ROWS.decode(in), TEXT.decode(in));
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    MessageCoder.INSTANCE.verifyDeterministic();
  }
}
