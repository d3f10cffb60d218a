package dev.sluice.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Map;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.MapCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.util.VarInt;

/**
 * Encodes a {@link Message}. Running jobs hold this form, so changing it breaks {@code --update}.
 */
public final class MessageCoder extends AtomicCoder<Message> {
  public static final MessageCoder INSTANCE = new MessageCoder();

  private static final long serialVersionUID = 1L;
  private static final int HAS_TIME = 1;
  private static final int HAS_POSITION = 2;
  private static final Coder<Map<String, String>> ATTRIBUTES =
      MapCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of());

  private MessageCoder() {}

  @Override
  public void encode(Message message, OutputStream out) throws IOException {
    Instant time = message.publishTime();
    Message.Position position = message.position();
    out.write((time == null ? 0 : HAS_TIME) | (position == null ? 0 : HAS_POSITION));
    ByteArrayCoder.of().encode(message.data(), out);
    ATTRIBUTES.encode(message.attributes(), out);
    StringUtf8Coder.of().encode(message.id(), out);
    if (time != null) {
      VarInt.encode(time.getEpochSecond(), out);
      VarInt.encode(time.getNano(), out);
    }
    if (position != null) {
      VarInt.encode(position.cursorId(), out);
      VarInt.encode(position.sequence(), out);
      VarInt.encode(position.acknowledged(), out);
    }
  }

  @Override
  public Message decode(InputStream in) throws IOException {
    int flags = in.read();
    return new Message(
        ByteArrayCoder.of().decode(in),
        ATTRIBUTES.decode(in),
        StringUtf8Coder.of().decode(in),
        (flags & HAS_TIME) == 0
            ? null
            : Instant.ofEpochSecond(VarInt.decodeLong(in), VarInt.decodeInt(in)),
        (flags & HAS_POSITION) == 0
            ? null
            : new Message.Position(
                VarInt.decodeLong(in), VarInt.decodeLong(in), VarInt.decodeLong(in)));
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    ATTRIBUTES.verifyDeterministic();
  }
}
