package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.common.base.Strings;
import dev.sluice.cli.Events;
import dev.sluice.ingest.Conversion;
import dev.sluice.io.WriteMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The template's graph with a UDF, which Beam's Python SDK helps to build. */
class TemplateUdfTest {
  private static final String BEAM_PYTHON =
      Strings.nullToEmpty(System.getenv("SLUICE_BEAM_PYTHON"));
  private static final String STEPS = "ConvertMessages/CrossLanguage/";

  private static LoopbackExpansion expansion;

  @TempDir Path folder;

  /** Started by the first test, so that without Python each one is reported as skipped. */
  private static String expansionAddress() throws IOException {
    if ("true".equals(System.getenv("SLUICE_CI"))) {
      assertThat(BEAM_PYTHON).as("SLUICE_BEAM_PYTHON, which .ci/python-beam gives").isNotEmpty();
    }
    assumeFalse(BEAM_PYTHON.isEmpty(), "skipped: set SLUICE_BEAM_PYTHON=$(.ci/python-beam)");
    if (expansion == null) {
      expansion = new LoopbackExpansion(BEAM_PYTHON);
    }
    return expansion.address();
  }

  @AfterAll
  static void stopExpansion() {
    if (expansion != null) {
      expansion.close();
    }
  }

  private SubmittedGraph build(WriteMethod method) throws IOException {
    List<String> parameters = new ArrayList<>(TemplateLauncher.UDF);
    parameters.addAll(Events.methodFlags(method));
    parameters.add("--protoSchemaPath=" + TemplateLauncher.SCHEMA);
    parameters.add("--udfExpansionService=" + expansionAddress());
    parameters.add("--filesToStage=" + Events.write(folder, "code.jar", "code"));
    try (TemplateLauncher launcher = new TemplateLauncher()) {
      launcher.launch(parameters).ok();
      return launcher.graph();
    }
  }

  @ParameterizedTest
  @EnumSource(WriteMethod.class)
  void pythonRunsBetweenTheCompiledPlans(WriteMethod method) throws IOException {
    SubmittedGraph graph = build(method);

    assertThat(graph.experiments()).contains("use_runner_v2", "enable_streaming_engine");
    assertThat(graph.containerImages())
        .hasSize(2)
        .anyMatch(image -> image.contains("beam_java"))
        .anyMatch(image -> image.contains("beam_python"));
    assertThat(graph.transformNames()).contains(STEPS + "CallUdf", "PublishUdfDeadLetters");
    assertThat(graph.writesExactlyOnce()).isEqualTo(method == WriteMethod.EXACTLY_ONCE);
    for (String step : List.of("Prepare", "Finish")) {
      Conversion conversion = graph.conversion(STEPS + step);
      assertThat(conversion.schema().message().getFullName()).isEqualTo("test.Event");
      assertThat(conversion.encoding()).isEqualTo(method.encoding());
      assertThat(conversion.udf().source()).startsWith("def process");
    }
  }

  @ParameterizedTest
  @EnumSource(WriteMethod.class)
  void twoBuildsAgreeOnNamesAndCoders(WriteMethod method) throws IOException {
    assertThat(build(method).codersByName())
        .containsKey(STEPS + "CallUdf")
        .containsExactlyInAnyOrderEntriesOf(build(method).codersByName());
  }
}
