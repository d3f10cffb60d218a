package dev.sluice.udf;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A batch that stands alone, for a transport on which the sender, Python and the receiver share no
 * state. Running jobs hold this form, so changing it breaks {@code --update}.
 *
 * <pre>
 * request = UDF as JSON, fallback UDF or nothing, batch, receipt * count
 * reply   = results, receipt * (the number of results)
 * </pre>
 *
 * Each part has its length before it, as a text of {@link UdfBatchCodec} does. A receipt is the
 * sender's own bytes, which come back unread beside the result of their input. A request has as
 * many replies as it takes to bound their size. The fallback is for a new worker on which a
 * reloaded UDF does not load.
 */
public final class UdfEnvelope {
  private UdfEnvelope() {}

  public static byte[] encodeRequest(
      Udf udf, Udf fallback, List<UdfInput> inputs, List<byte[]> receipts) {
    checkArgument(inputs.size() == receipts.size(), "each input needs one receipt");
    List<byte[]> parts =
        new ArrayList<>(
            List.of(
                udf.toJson(),
                fallback.equals(udf) ? new byte[0] : fallback.toJson(),
                UdfBatchCodec.encodeBatch(inputs)));
    parts.addAll(receipts);
    long size = parts.stream().mapToLong(part -> Integer.BYTES + part.length).sum();
    ByteBuffer request = ByteBuffer.allocate(Math.toIntExact(size));
    for (byte[] part : parts) {
      request.putInt(part.length).put(part);
    }
    return request.array();
  }

  /** Gives each receipt with its result, in order. */
  public static void decodeReply(byte[] reply, BiConsumer<byte[], UdfResult> consumer) {
    ByteBuffer in = ByteBuffer.wrap(reply);
    UdfBatchCodec.decodeResults(
        UdfBatchCodec.readText(in), result -> consumer.accept(UdfBatchCodec.readText(in), result));
    checkArgument(!in.hasRemaining(), "damaged UDF results: a message has no result");
  }
}
