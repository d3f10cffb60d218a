package dev.sluice.ingest;

import java.util.List;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsRegistrar;

/** How the cross-language transport finds Beam's Python SDK while the job graph is built. */
public interface CrossLanguageOptions extends PipelineOptions {
  @Description(
      "HOST:PORT of a running Python expansion service. By default a launch starts its own.")
  @Default.String("")
  String getUdfExpansionService();

  void setUdfExpansionService(String address);

  /** Named in META-INF/services, which makes the option a flag. */
  final class Registrar implements PipelineOptionsRegistrar {
    @Override
    public Iterable<Class<? extends PipelineOptions>> getPipelineOptions() {
      return List.of(CrossLanguageOptions.class);
    }
  }
}
