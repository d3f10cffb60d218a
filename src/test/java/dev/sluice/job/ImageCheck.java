package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Events;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** For {@code .ci/image}: launches a job with a UDF from a {@code .proto} file, in the image. */
final class ImageCheck {
  private ImageCheck() {}

  /** Takes the command that starts the image's main class. */
  public static void main(String[] mainClass) throws IOException, InterruptedException {
    try (TemplateLauncher launcher = new TemplateLauncher()) {
      List<String> command = new ArrayList<>(List.of(mainClass));
      command.addAll(launcher.arguments(TemplateLauncher.UDF));
      command.add("--schemaPath=" + TemplateLauncher.SCHEMA);

      assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();

      SubmittedGraph graph = launcher.graph();
      assertThat(graph.transformNames())
          .contains("ConvertMessages/CrossLanguage/CallUdf", "external0/CallUdf/Call");
      assertThat(graph.containerImages()).anyMatch(image -> image.contains("beam_python3.11_sdk"));
      assertThat(graph.stagedFiles()).anyMatch(name -> name.startsWith("sluice-"));
      assertThat(graph.job().at("/environment/workerPools/0/packages").findValuesAsText("location"))
          .allMatch(location -> launcher.cloud.storage.get(asUri(location)).isPresent());
      assertThat(launcher.cloud.bigQuery.table(Events.TABLE)).isPresent();
    }
  }

  private static String asUri(String location) {
    return location.replace("storage.googleapis.com/", "gs://");
  }
}
