package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.cli.Events;
import dev.sluice.cli.LoopbackCloud;
import dev.sluice.cli.Sluice;
import dev.sluice.fake.FakeDataflow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Google's launcher, and the services around it, on loopback. */
final class TemplateLauncher implements AutoCloseable {
  static final String JOB_NAME = "events";
  static final String SCHEMA = "gs://bucket/event.proto";
  static final List<String> UDF =
      List.of(
          "--pythonExternalTextTransformGcsPath=gs://bucket/udf.py",
          "--pythonExternalTextTransformFunctionName=process");

  private static final String GRAPH = "gs://staging/launch/job_object";

  final LoopbackCloud cloud = new LoopbackCloud();
  final FakeDataflow dataflow = new FakeDataflow();

  TemplateLauncher() {
    cloud.storage.put(SCHEMA, Events.SOURCE.getBytes(UTF_8));
    cloud.storage.put("gs://bucket/udf.py", "def process(text):\n  return text\n".getBytes(UTF_8));
  }

  /** The endpoints, and the required parameters but for the schema. */
  List<String> commonArguments() {
    List<String> arguments = new ArrayList<>(cloud.flags());
    arguments.addAll(
        List.of(
            "--dataflowEndpoint=" + dataflow.url(),
            "--jobName=" + JOB_NAME,
            "--tempLocation=gs://staging/tmp",
            "--fullMessageName=test.Event",
            "--inputSubscription=" + Events.SUBSCRIPTION,
            "--outputTopic=" + Events.DEAD_TOPIC,
            "--outputTableSpec=" + Events.TABLE));
    return arguments;
  }

  /** What the main class is given, blank fields and all. */
  List<String> arguments(List<String> parameters) {
    List<String> arguments = commonArguments();
    arguments.addAll(
        List.of(
            "--runner=DataflowRunner",
            "--region=us-central1",
            "--templateLocation=" + GRAPH,
            "--stagingLocation=gs://staging/staging",
            "--serviceAccount=worker@my-project.iam.gserviceaccount.com",
            "--labels={\n   \"goog-dataflow-provided-template-type\" : \"flex\"\n}\n",
            "--udfOutputTopic=",
            "--numStorageWriteApiStreams=",
            "--createDisposition=",
            "--preserveProtoFieldNames=",
            "--network="));
    arguments.addAll(parameters);
    return arguments;
  }

  /** Runs the main class in this process. */
  Sluice.Result launch(List<String> parameters) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    int status =
        TemplateMain.run(
            new PrintStream(log, true, UTF_8), arguments(parameters).toArray(String[]::new));
    return new Sluice.Result(status, "", log.toString(UTF_8));
  }

  Optional<byte[]> writtenJob() {
    return cloud.storage.get(GRAPH);
  }

  SubmittedGraph graph() throws IOException {
    return SubmittedGraph.of(
        new ObjectMapper().readTree(writtenJob().orElseThrow()), cloud.storage);
  }

  @Override
  public void close() {
    cloud.close();
    dataflow.close();
  }
}
