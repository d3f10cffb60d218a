package dev.sluice.ingest;

import dev.sluice.io.DeadLetter;
import dev.sluice.io.Message;
import dev.sluice.io.MessageRows;
import java.util.List;
import java.util.function.Consumer;

/** Turns messages into rows and dead letters. No message makes it throw. */
public interface Converter extends AutoCloseable {
  /** What became of one message. */
  sealed interface Outcome {}

  /** There may be no rows, where a UDF filtered the message out. */
  record Converted(MessageRows rows) implements Outcome {}

  record Failed(DeadLetter letter) implements Outcome {}

  /** How many bytes of messages are worth gathering for one {@link #convert}. */
  int batchBytes();

  /** Whether the message has a field that the descriptor lacks. */
  boolean hasUnknownField(Message message);

  /** Gives one outcome for each message, in order. */
  void convert(List<Message> messages, Consumer<Outcome> outcomes);

  @Override
  default void close() {}
}
