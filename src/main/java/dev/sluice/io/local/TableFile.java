package dev.sluice.io.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.sluice.table.SchemaJson;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local table: a DuckDB file that holds the table and, in the schema {@code __sluice}, its
 * BigQuery schema and what has been written to it. The file is open only during a call.
 */
final class TableFile {
  private static final int VERSION = 1;
  private static final Logger LOG = LoggerFactory.getLogger(TableFile.class);

  @FunctionalInterface
  interface Work<T> {
    T run(DuckDBConnection connection) throws SQLException, IOException;
  }

  private final Path file;
  private final TableName name;

  TableFile(Path file, TableName name) {
    this.file = file;
    this.name = name;
  }

  /** The table's name in SQL. */
  String identifier() {
    return "main." + DuckTypes.quote(name.table());
  }

  Optional<TableSchema> schema() throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    return Optional.of(
        read(
            connection -> {
              try (Statement statement = connection.createStatement();
                  ResultSet row =
                      statement.executeQuery("SELECT version, columns FROM __sluice.definition")) {
                if (!row.next() || row.getInt(1) != VERSION) {
                  throw FileLocks.newerFormat(file);
                }
                return SchemaJson.parse(row.getString(2).getBytes(UTF_8));
              }
            }));
  }

  /** The file is made under another name, so that a table never exists by halves. */
  void create(TableSchema schema) throws IOException {
    FileLocks.holding(
        file,
        () -> {
          if (Files.exists(file)) {
            return file;
          }
          Path draft = file.resolveSibling("draft-" + UUID.randomUUID() + ".tmp");
          connected(
              draft,
              false,
              connection -> {
                try (Statement statement = connection.createStatement()) {
                  statement.execute(
                      "CREATE TABLE "
                          + identifier()
                          + " ("
                          + DuckTypes.definitions(schema.columns())
                          + ")");
                  statement.execute(
                      "CREATE SCHEMA __sluice; CREATE TABLE __sluice.definition (version INTEGER,"
                          + " columns VARCHAR); "
                          + WrittenMessages.CREATE);
                }
                try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO __sluice.definition VALUES (?, ?)")) {
                  insert.setInt(1, VERSION);
                  insert.setString(2, SchemaJson.toJson(schema).toString());
                  return insert.execute();
                }
              });
          return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  <T> T read(Work<T> work) throws IOException {
    return FileLocks.holding(file, () -> connected(file, true, work));
  }

  /** Does the work in one transaction. */
  <T> T write(Work<T> work) throws IOException {
    return FileLocks.holding(
        file,
        () -> {
          if (!Files.exists(file)) {
            throw new IOException("table " + name + " does not exist");
          }
          return connected(
              file,
              false,
              connection -> {
                connection.setAutoCommit(false);
                T result = work.run(connection);
                connection.commit();
                return result;
              });
        });
  }

  private static <T> T connected(Path file, boolean readOnly, Work<T> work) throws IOException {
    Properties settings = new Properties();
    settings.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, Boolean.toString(readOnly));
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    settings.setProperty("autoinstall_known_extensions", "false");
    // Another program, such as DuckDB's own shell, does not take our lock, but does hold DuckDB's.
    RetryPolicy<Connection> whileInUse =
        RetryPolicy.<Connection>builder()
            .handleIf(
                failure -> String.valueOf(failure.getMessage()).contains("Could not set lock"))
            .withMaxRetries(-1)
            .withDelay(Duration.ofMillis(200))
            .onRetry(
                event -> {
                  if (event.getAttemptCount() == 5) {
                    LOG.warn("Waiting for another program to close {}", file);
                  }
                })
            .build();
    try (Connection connection =
        Failsafe.with(whileInUse)
            .get(() -> new DuckDBDriver().connect("jdbc:duckdb:" + file, settings))) {
      return work.run((DuckDBConnection) connection);
    } catch (SQLException | FailsafeException e) {
      throw new IOException(e);
    }
  }
}
