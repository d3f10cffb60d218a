package dev.sluice.fake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcsOptions;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FakeStorageTest {
  private static final int CHUNK_BYTES = 8 << 20;

  @AutoClose private final FakeStorage fake = new FakeStorage();

  @BeforeEach
  void connect() {
    GcsOptions options = PipelineOptionsFactory.as(GcsOptions.class);
    options.setCredentialFactoryClass(NoopCredentialFactory.class);
    options.setGcsEndpoint(fake.url());
    options.setGcsUploadBufferSizeBytes(CHUNK_BYTES);
    FileSystems.setDefaultPipelineOptions(options);
  }

  @Test
  void matchesNamesAndGlobs() throws IOException {
    fake.put("gs://bucket/in/a.pb", new byte[3]);
    fake.put("gs://bucket/in/b.txt", new byte[1]);

    assertThat(FileSystems.matchSingleFileSpec("gs://bucket/in/a.pb").sizeBytes()).isEqualTo(3);
    assertThat(FileSystems.matchSingleFileSpec("gs://bucket/in/*.pb").resourceId())
        .hasToString("gs://bucket/in/a.pb");
    assertThat(FileSystems.match(List.of("gs://bucket/missing", "gs://bucket/in/b.txt")))
        .extracting(MatchResult::status)
        .containsExactly(MatchResult.Status.NOT_FOUND, MatchResult.Status.OK);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, CHUNK_BYTES + 1})
  void createsReadsAndDeletes(int size) throws IOException {
    byte[] content = new byte[size];
    new Random(1).nextBytes(content);
    String uri = "gs://bucket/out/a b+c";
    ResourceId file = FileSystems.matchNewResource(uri, false);

    try (OutputStream out = Channels.newOutputStream(FileSystems.create(file, "text/plain"))) {
      out.write(content);
    }
    assertThat(fake.get(uri).orElseThrow()).isEqualTo(content);
    try (InputStream in = Channels.newInputStream(FileSystems.open(file))) {
      assertThat(in.readAllBytes()).isEqualTo(content);
    }
    FileSystems.delete(List.of(file));
    assertThat(fake.list("gs://bucket/")).isEmpty();
  }
}
