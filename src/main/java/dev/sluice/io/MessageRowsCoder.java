package dev.sluice.io;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.sluice.table.RowLayout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.util.SerializableUtils;

/**
 * Encodes {@link MessageRows}, layout and all. That is bulky, but they pass only between fused
 * steps, where runners encode no more than a sample.
 */
public final class MessageRowsCoder extends AtomicCoder<MessageRows> {
  public static final MessageRowsCoder INSTANCE = new MessageRowsCoder();

  private static final long serialVersionUID = 1L;
  private static final ListCoder<byte[]> ROWS = ListCoder.of(ByteArrayCoder.of());
  private static final NullableCoder<String> TEXT = NullableCoder.of(StringUtf8Coder.of());
  private static final LoadingCache<RowLayout, byte[]> ENCODED =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(CacheLoader.from(SerializableUtils::serializeToByteArray));
  private static final LoadingCache<ByteBuffer, RowLayout> DECODED =
      CacheBuilder.newBuilder()
          .maximumSize(8)
          .build(CacheLoader.from(MessageRowsCoder::decodeLayout));

  private MessageRowsCoder() {}

  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  private static RowLayout decodeLayout(ByteBuffer bytes) {
    return (RowLayout) SerializableUtils.deserializeFromByteArray(bytes.array(), "a row layout");
  }

  @Override
  public void encode(MessageRows value, OutputStream out) throws IOException {
    MessageCoder.INSTANCE.encode(value.original(), out);
    ByteArrayCoder.of().encode(ENCODED.getUnchecked(value.layout()), out);
    ROWS.encode(value.rows(), out);
    TEXT.encode(value.unknownField(), out);
  }

  @Override
  public MessageRows decode(InputStream in) throws IOException {
    return new MessageRows(
        MessageCoder.INSTANCE.decode(in),
        DECODED.getUnchecked(ByteBuffer.wrap(ByteArrayCoder.of().decode(in))),
        ROWS.decode(in),
        TEXT.decode(in));
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    MessageCoder.INSTANCE.verifyDeterministic();
  }
}
