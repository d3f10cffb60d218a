package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Sluice's own Python, which reaches an interpreter as text so that nothing is installed. */
public final class PythonSources {
  private PythonSources() {}

  /** The module that runs a UDF, on either transport. */
  public static String host() {
    return read("sluice_udf_host.py");
  }

  /** A Beam transform from the requests of {@link UdfEnvelope} to its replies. */
  public static String beamTransform() {
    return read("sluice_udf_transform.py");
  }

  /** A program that serves Beam's expansion API on a loopback port. */
  public static String expansionService(int port) {
    return read("sluice_expansion_service.py") + "\nserve(" + port + ")";
  }

  private static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(PythonSources.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
