package dev.sluice.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes a Python package that pip can install with no network. */
public final class Wheels {
  private Wheels() {}

  /** Writes a package whose one module holds {@code VERSION}, and gives the requirements for it. */
  public static String requirementsFor(Path folder, String name, String version)
      throws IOException {
    String info = name + "-" + version + ".dist-info/";
    Map<String, String> files =
        Map.of(
            name + ".py",
            "VERSION = '%s'\n".formatted(version),
            info + "METADATA",
            "Metadata-Version: 2.1\nName: %s\nVersion: %s\n".formatted(name, version),
            info + "WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            info + "RECORD",
            "");
    Path wheel = folder.resolve(name + "-" + version + "-py3-none-any.whl");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(wheel))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return "--no-index\n--find-links %s\n%s==%s\n".formatted(folder.toUri(), name, version);
  }
}
