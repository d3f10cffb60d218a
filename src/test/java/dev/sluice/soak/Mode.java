package dev.sluice.soak;

import dev.sluice.io.WriteMethod;
import java.nio.file.Path;
import java.util.Locale;

/** The ways in which a job can write. */
enum Mode {
  STREAMING_INSERTS(true),
  AT_LEAST_ONCE(true),
  EXACTLY_ONCE(false),
  LOCAL(false);

  final boolean mayRepeatRows;

  Mode(boolean mayRepeatRows) {
    this.mayRepeatRows = mayRepeatRows;
  }

  Site open(Path folder) {
    return switch (this) {
      case STREAMING_INSERTS -> new CloudSite(folder, WriteMethod.STREAMING_INSERTS);
      case AT_LEAST_ONCE -> new CloudSite(folder, WriteMethod.AT_LEAST_ONCE);
      case EXACTLY_ONCE -> new CloudSite(folder, WriteMethod.EXACTLY_ONCE);
      case LOCAL -> new LocalSite(folder);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
