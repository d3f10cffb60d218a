package dev.sluice.ingest;

/** What becomes of a message that has fields which the descriptor lacks. */
public enum UnknownFields {
  /** Its rows land, and it is also kept as a dead letter. */
  COPY,
  REJECT,
  IGNORE
}
