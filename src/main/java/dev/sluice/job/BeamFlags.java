package dev.sluice.job;

import com.google.common.base.Strings;
import dev.sluice.io.gcp.EndpointOptions;
import dev.sluice.table.RefusedException;
import java.beans.Introspector;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Beam's own options, which pass through the command line. */
public final class BeamFlags {
  private BeamFlags() {}

  /** Each option's flag, and whether it is a boolean, which needs no value. */
  public static Map<String, Boolean> known() {
    PipelineOptionsFactory.register(EndpointOptions.class);
    Map<String, Boolean> flags = new TreeMap<>();
    for (Class<? extends PipelineOptions> options : PipelineOptionsFactory.getRegisteredOptions()) {
      for (Method setter : options.getMethods()) {
        if (setter.getName().startsWith("set") && setter.getParameterCount() == 1) {
          Class<?> type = setter.getParameterTypes()[0];
          flags.put(
              "--" + Introspector.decapitalize(setter.getName().substring(3)),
              type == boolean.class || type == Boolean.class);
        }
      }
    }
    return flags;
  }

  /** Parses {@code --name=value} arguments. */
  public static PipelineOptions parse(List<String> arguments) {
    PipelineOptionsFactory.register(EndpointOptions.class);
    try {
      return PipelineOptionsFactory.fromArgs(arguments.toArray(String[]::new)).create();
    } catch (IllegalArgumentException e) {
      throw new RefusedException(
          "one of the flags "
              + String.join(" ", arguments)
              + " is wrong: "
              + Strings.nullToEmpty(e.getMessage()).lines().findFirst().orElse(""),
          e);
    }
  }
}
