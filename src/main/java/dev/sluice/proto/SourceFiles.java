package dev.sluice.proto;

import java.util.Optional;

/** Where schema files are read from: a disk or a bucket. Paths are separated by "/". */
public interface SourceFiles {
  /** The file's bytes, or empty if there is no such file. */
  Optional<byte[]> read(String path);
}
