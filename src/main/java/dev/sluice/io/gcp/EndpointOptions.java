package dev.sluice.io.gcp;

import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** The one endpoint for which Beam has no option of its own. */
public interface EndpointOptions extends PipelineOptions {
  @Description(
      "The Storage Write API's address as HOST:PORT, or as http://HOST:PORT for an emulator without"
          + " TLS.")
  @Nullable String getBigQueryStorageEndpoint();

  void setBigQueryStorageEndpoint(String endpoint);
}
