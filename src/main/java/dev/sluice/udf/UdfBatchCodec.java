package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The bytes that the Python supervisor takes and gives, whatever carries them. Numbers are
 * big-endian int32.
 *
 * <pre>
 * batch   = count, offset * (2 * count + 1), (json, context) * count
 * results = (rows | failure) *
 * rows    = count, text * count
 * failure = -1, class as text, message as text, description as text
 * text    = length, UTF-8
 * </pre>
 *
 * The offsets, from the start of the batch, are those of each json and context, then of the end.
 */
public final class UdfBatchCodec {
  private static final int FAILURE_TAG = -1;
  private static final byte[] NO_CONTEXT = {};

  private UdfBatchCodec() {}

  public static byte[] encodeBatch(List<UdfInput> inputs) {
    int headerBytes = Integer.BYTES * (2 * inputs.size() + 2);
    long totalBytes = headerBytes;
    for (UdfInput input : inputs) {
      totalBytes += sizeOf(input);
    }
    byte[] batch = new byte[Math.toIntExact(totalBytes)];
    ByteBuffer header = ByteBuffer.wrap(batch).putInt(inputs.size());
    ByteBuffer body = ByteBuffer.wrap(batch).position(headerBytes);
    for (UdfInput input : inputs) {
      header.putInt(body.position());
      body.put(input.json());
      header.putInt(body.position());
      body.put(contextOf(input));
    }
    header.putInt(body.position());
    return batch;
  }

  /** Decodes one of the pieces in which a batch's results arrive. A piece holds whole results. */
  public static void decodeResults(byte[] results, Consumer<UdfResult> consumer) {
    ByteBuffer in = ByteBuffer.wrap(results);
    while (in.hasRemaining()) {
      int tag = in.getInt();
      consumer.accept(tag == FAILURE_TAG ? readFailure(in) : readRows(in, tag));
    }
  }

  static long sizeOf(UdfInput input) {
    return (long) input.json().length + contextOf(input).length;
  }

  private static byte[] contextOf(UdfInput input) {
    byte[] context = input.context();
    return context == null ? NO_CONTEXT : context;
  }

  private static UdfResult readRows(ByteBuffer in, int count) {
    List<byte[]> texts = new ArrayList<>(checkFits(count, in));
    for (int i = 0; i < count; i++) {
      texts.add(readText(in));
    }
    return new UdfResult.Rows(texts);
  }

  private static UdfResult readFailure(ByteBuffer in) {
    return new UdfResult.Failure(readString(in), readString(in), readString(in));
  }

  private static String readString(ByteBuffer in) {
    return new String(readText(in), UTF_8);
  }

  static byte[] readText(ByteBuffer in) {
    byte[] text = new byte[checkFits(in.getInt(), in)];
    in.get(text);
    return text;
  }

  private static int checkFits(int size, ByteBuffer in) {
    if (size < 0 || size > in.remaining()) {
      throw new IllegalArgumentException(
          "damaged UDF results: a size of " + size + " with " + in.remaining() + " bytes left");
    }
    return size;
  }
}
