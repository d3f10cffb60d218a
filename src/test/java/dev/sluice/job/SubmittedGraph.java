package dev.sluice.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MoreCollectors;
import com.google.common.collect.Streams;
import dev.sluice.fake.FakeStorage;
import dev.sluice.ingest.Conversion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.util.construction.CoderTranslation;
import org.apache.beam.sdk.util.construction.ParDoTranslation;
import org.assertj.core.util.introspection.FieldSupport;

/**
 * What Dataflow gets: the job, whose steps the classic runner reads, and the staged pipeline, which
 * Runner v2 reads.
 */
record SubmittedGraph(JsonNode job, RunnerApi.Components pipeline) {
  static SubmittedGraph of(JsonNode job, FakeStorage storage) throws IOException {
    String url = job.at("/environment/sdkPipelineOptions/options/pipelineUrl").asText();
    return new SubmittedGraph(
        job, RunnerApi.Pipeline.parseFrom(storage.get(url).orElseThrow()).getComponents());
  }

  List<String> containerImages() {
    return job.at("/environment/workerPools/0/sdkHarnessContainerImages")
        .findValuesAsText("containerImage");
  }

  List<String> experiments() {
    return Streams.stream(job.at("/environment/experiments")).map(JsonNode::asText).toList();
  }

  /** The names under which the workers get their files. */
  List<String> stagedFiles() {
    return job.at("/environment/workerPools/0/packages").findValuesAsText("name");
  }

  List<String> transformNames() {
    return pipeline.getTransformsMap().values().stream()
        .map(RunnerApi.PTransform::getUniqueName)
        .toList();
  }

  boolean writesExactlyOnce() {
    return transformNames().contains("WriteRows/StorageWrite");
  }

  /** What a worker compiles its plans from, in the transform of this name. */
  Conversion conversion(String name) throws IOException {
    return FieldSupport.extraction().fieldValue("spec.atLaunch", Conversion.class, function(name));
  }

  private DoFn<?, ?> function(String name) throws IOException {
    RunnerApi.PTransform transform =
        pipeline.getTransformsMap().values().stream()
            .filter(
                candidate ->
                    (candidate.getUniqueName() + "/").startsWith(name + "/")
                        && candidate.getSubtransformsCount() == 0)
            .collect(MoreCollectors.onlyElement());
    return ParDoTranslation.getDoFn(
        RunnerApi.ParDoPayload.parseFrom(transform.getSpec().getPayload()));
  }

  /** What an update compares: the coders of each transform's outputs, and of each step's. */
  Map<String, List<String>> codersByName() {
    Map<String, List<String>> coders = new TreeMap<>();
    for (RunnerApi.PTransform transform : pipeline.getTransformsMap().values()) {
      // Beam numbers Python transforms within a process, and each real launch has its own.
      coders.put(
          transform.getUniqueName().replaceFirst("^external[0-9]+", "external0"),
          transform.getOutputsMap().values().stream()
              .map(id -> describeCoder(pipeline.getPcollectionsOrThrow(id).getCoderId()))
              .sorted()
              .toList());
    }
    for (JsonNode step : job.path("steps")) {
      coders.put(
          "step " + step.at("/properties/user_name/value").asText(),
          step.at("/properties/output_info").findValues("encoding").stream()
              .map(
                  encoding ->
                      encoding.findValuesAsText("@type") + " " + encoding.findValues("type"))
              .sorted()
              .toList());
    }
    return coders;
  }

  private String describeCoder(String id) {
    RunnerApi.Coder coder = pipeline.getCodersOrThrow(id);
    RunnerApi.FunctionSpec spec = coder.getSpec();
    if (spec.getUrn().equals(CoderTranslation.JAVA_SERIALIZED_CODER_URN)) {
      return describe(
          (Coder<?>)
              SerializableUtils.deserializeFromByteArray(spec.getPayload().toByteArray(), id));
    }
    return spec.getUrn()
        + coder.getComponentCoderIdsList().stream().map(this::describeCoder).toList();
  }

  /** Beam gives each build's schemas random ids, so their fields are what must agree. */
  private static String describe(Coder<?> coder) {
    return coder instanceof SchemaCoder<?> rows
        ? rows.getSchema().getFields().toString()
        : coder.getClass().getName()
            + coder.getCoderArguments().stream().map(SubmittedGraph::describe).toList();
  }
}
