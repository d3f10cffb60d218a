package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.sluice.job.BeamFlags;
import dev.sluice.table.RefusedException;
import dev.sluice.table.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lets Beam's options through the command line, and refuses a flag that nobody knows. */
final class PassedFlags {
  private static final String MARK = "BEAM_VALUE";

  private PassedFlags() {}

  /**
   * Adds to the command each Beam option that the arguments use. Beam loads only if there is one.
   */
  static String[] declare(CommandLine top, String[] arguments) {
    CommandLine line =
        Arrays.stream(arguments)
            .map(top.getSubcommands()::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (line == null) {
      return arguments;
    }
    CommandSpec command = line.getCommandSpec();
    Supplier<Map<String, Boolean>> beamFlags = Suppliers.memoize(BeamFlags::known);
    for (String argument :
        Arrays.stream(arguments).takeWhile(word -> !word.equals("--")).toList()) {
      String flag = Splitter.on('=').split(argument).iterator().next();
      if (flag.startsWith("--") && !command.optionsMap().containsKey(flag)) {
        Boolean isSwitch = beamFlags.get().get(flag);
        if (isSwitch == null) {
          String own = Suggestions.didYouMean(flag, command.optionsMap().keySet());
          String hint =
              own.isEmpty() ? Suggestions.didYouMean(flag, beamFlags.get().keySet()) : own;
          throw new RefusedException(
              "there is no flag "
                  + flag
                  + (hint.isEmpty()
                      ? "; `" + command.qualifiedName() + " --help` lists them"
                      : hint));
        }
        command.addOption(
            OptionSpec.builder(flag)
                .hidden(true)
                .paramLabel(MARK)
                .type(List.class)
                .auxiliaryTypes(isSwitch ? Boolean.class : String.class)
                .arity(isSwitch ? "0..1" : "1")
                .fallbackValue(isSwitch ? "true" : "")
                .build());
      }
    }
    // A flag such as --local may also stand before the command's name.
    List<String> reordered = new ArrayList<>(List.of(arguments));
    reordered.remove(line.getCommandName());
    reordered.add(0, line.getCommandName());
    return reordered.toArray(String[]::new);
  }

  /** The Beam options that were given, as {@code --name=value}. */
  static List<String> given(CommandSpec command) {
    List<String> given = new ArrayList<>();
    for (OptionSpec option : command.options()) {
      List<?> values = option.paramLabel().equals(MARK) ? option.getValue() : null;
      requireNonNullElse(values, List.of())
          .forEach(value -> given.add(option.longestName() + "=" + value));
    }
    return given;
  }
}
