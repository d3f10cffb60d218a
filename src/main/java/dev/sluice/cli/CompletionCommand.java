package dev.sluice.cli;

import java.io.IOException;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@Command(
    name = "completion",
    description = "Print a script that completes commands and flags, for bash and zsh.",
    footer = "%nTo use it: source <(sluice completion)")
final class CompletionCommand extends SluiceCommand {
  CompletionCommand(Console console) {
    super(console);
  }

  @Override
  void run() throws IOException {
    spec.root().subcommands().values().forEach(line -> labelByName(line.getCommandSpec()));
    console.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }

  /** The script keeps an option's values under its label, so two with one label would collide. */
  private static void labelByName(CommandSpec command) {
    for (OptionSpec option : List.copyOf(command.options())) {
      if (option.completionCandidates() != null) {
        command
            .remove(option)
            .addOption(option.toBuilder().paramLabel(option.longestName()).build());
      }
    }
  }
}
