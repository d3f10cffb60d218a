package dev.sluice.table;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A BigQuery table's full name. */
public record TableName(String project, String dataset, String table) implements Serializable {
  private static final Pattern SPEC =
      Pattern.compile(
          "((?:[a-z][-a-z0-9.]*:)?[a-z][-a-z0-9]*)[:.](\\w{1,1024})\\.([\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]{1,1024})");

  /** Reads {@code project:dataset.table} or {@code project.dataset.table}. */
  public static TableName parse(String spec) {
    Matcher parts = SPEC.matcher(spec);
    if (!parts.matches()) {
      throw new RefusedException(
          "\"" + spec + "\" is not a table name; write PROJECT:DATASET.TABLE");
    }
    return new TableName(parts.group(1), parts.group(2), parts.group(3));
  }

  @Override
  public String toString() {
    return project + ":" + dataset + "." + table;
  }
}
