package dev.sluice.soak;

import dev.sluice.cli.Events;
import dev.sluice.cli.LocalCommands;
import dev.sluice.io.Message;
import dev.sluice.io.Tables;
import dev.sluice.io.TopicName;
import dev.sluice.io.local.LocalProject;
import dev.sluice.table.TableName;
import dev.sluice.table.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** A local project. */
final class LocalSite implements Site {
  private final LocalCommands commands;
  private final LocalProject project;
  private long published;

  LocalSite(Path folder) {
    commands = new LocalCommands(folder);
    project = new LocalProject(commands.project());
  }

  @Override
  public List<String> prepareStart() {
    return List.of(commands.flag());
  }

  @Override
  public void publish(List<Message> messages) throws IOException {
    project
        .publisher(TopicName.parse(Events.TOPIC))
        .open(PipelineOptionsFactory::create)
        .publish(messages);
    published += messages.size();
  }

  @Override
  public long backlog() {
    return published - commands.acknowledged();
  }

  @Override
  public List<Fault> faults() {
    return List.of();
  }

  @Override
  public void readInto(Ledger ledger) throws IOException {
    Tables tables = project.tables();
    TableName table = TableName.parse(Events.TABLE);
    Optional<TableSchema> schema = tables.schema(table);
    if (schema.isPresent()) {
      tables.scan(
          table,
          schema.get(),
          Long.MAX_VALUE,
          row -> ledger.addRow(Math.toIntExact((Long) row[0]), (String) row[1]));
    }
    project.scan(
        TopicName.parse(Events.DEAD_TOPIC),
        Long.MAX_VALUE,
        letter -> ledger.addLetter(letter.data(), letter.attributes()));
  }

  @Override
  public void close() {}
}
