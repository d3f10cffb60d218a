package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Events;
import dev.sluice.udf.Wheels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For {@code .ci/image}: launches a job with a UDF from a {@code .proto} file, in the image. */
final class ImageCheck {
  /** The launch loads this, which tries the image's native libraries and its pip. */
  private static final String UDF =
      """
      import bz2, ctypes, lzma, sqlite3, ssl, sys, zlib
      import tariffs
      assert sys.executable == "/usr/local/bin/python3", sys.executable
      assert ssl.create_default_context().cert_store_stats()["x509_ca"]
      def process(text):
        return text
      """;

  private ImageCheck() {}

  /** Takes the image's root folder, and then the command that starts its main class. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path tmp = Path.of(arguments[0], "tmp");
    String requirements =
        Wheels.requirementsFor(tmp, "tariffs", "1.0").replace(tmp.toUri().toString(), "/tmp");
    try (TemplateLauncher launcher = new TemplateLauncher()) {
      launcher.cloud.storage.put("gs://bucket/udf.py", UDF.getBytes(UTF_8));
      launcher.cloud.storage.put("gs://bucket/requirements.txt", requirements.getBytes(UTF_8));
      List<String> command = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
      command.add("--udfRequirements=gs://bucket/requirements.txt");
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
