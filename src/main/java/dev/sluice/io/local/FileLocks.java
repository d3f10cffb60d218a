package dev.sluice.io.local;

import com.google.common.util.concurrent.Striped;
import dev.sluice.table.RefusedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.Lock;

/** Takes turns at a file, among threads and among processes. */
final class FileLocks {
  /** The system's locks belong to a whole process, so threads queue here first. */
  private static final Striped<Lock> THREADS = Striped.lazyWeakLock(1024);

  @FunctionalInterface
  interface Action<T> {
    T run() throws IOException;
  }

  private FileLocks() {}

  static <T> T holding(Path file, Action<T> action) throws IOException {
    Lock threads = THREADS.get(file);
    threads.lock();
    try (FileChannel channel = openLockFile(file)) {
      channel.lock();
      return action.run();
    } finally {
      threads.unlock();
    }
  }

  /** A file of its own, as closing any handle to a locked file would drop the lock. */
  static FileChannel openLockFile(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return FileChannel.open(
        file.resolveSibling("." + file.getFileName() + ".lock"),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE);
  }

  static RefusedException newerFormat(Path file) {
    return new RefusedException(file + " was written by a newer Sluice; upgrade to open it");
  }
}
