package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Beam's Python expansion service, on loopback only: its own main binds every address. */
final class LoopbackExpansion implements AutoCloseable {
  private static final String SERVER =
      """
      import sys
      from concurrent.futures import ThreadPoolExecutor
      import grpc
      from apache_beam.options.pipeline_options import PipelineOptions
      from apache_beam.portability.api import beam_artifact_api_pb2_grpc as artifact_api
      from apache_beam.portability.api import beam_expansion_api_pb2_grpc as expansion_api
      from apache_beam.runners.portability import artifact_service, expansion_service
      from apache_beam.transforms.fully_qualified_named_transform import FullyQualifiedNamedTransform

      options = PipelineOptions(["--experiments=beam_fn_api", "--sdk_location=container"])
      files = artifact_service.BeamFilesystemHandler(None).file_reader
      server = grpc.server(ThreadPoolExecutor())
      expansion_api.add_ExpansionServiceServicer_to_server(
          expansion_service.ExpansionServiceServicer(options), server)
      artifact_api.add_ArtifactRetrievalServiceServicer_to_server(
          artifact_service.ArtifactRetrievalService(files), server)
      port = server.add_insecure_port("127.0.0.1:0")
      with FullyQualifiedNamedTransform.with_filter("*"):
          server.start()
          print(port, flush=True)
          sys.stdin.read()
      """;

  private final Process process;
  private final String port;

  LoopbackExpansion(String python) throws IOException {
    process =
        new ProcessBuilder(python, "-c", SERVER)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    port = process.inputReader(UTF_8).readLine();
    assertThat(port).as("the expansion service's port").isNotNull();
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
