package dev.sluice.soak;

import dev.sluice.io.Message;
import java.io.IOException;
import java.util.List;

/** The topics and table that a job works on. */
interface Site extends AutoCloseable {
  /** Readies the site for a job to start or start again, and gives the flags that lead to it. */
  List<String> prepareStart() throws IOException;

  void publish(List<Message> messages) throws IOException;

  /** How many messages are not yet acknowledged. */
  long backlog() throws IOException;

  /** Those of its services, beside the faults that any job can have. */
  List<Fault> faults();

  void readInto(Ledger ledger) throws IOException;

  @Override
  void close();
}
