package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.dataflow.model.ContainerSpec;
import dev.sluice.cli.Events;
import dev.sluice.cli.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code scripts/deploy}, with stand-ins for its tools that record their arguments. */
class DeployScriptTest {
  private static final String IMAGE = "registry.example/sluice:1";
  private static final String SPEC = "gs://bucket/sluice.json";
  private static final String JIB = "mvn -B -Pimage package jib:build -Dimage.name=" + IMAGE;
  private static final String WRITE_SPEC = "gcloud storage cp - " + SPEC;

  @TempDir Path folder;

  @BeforeEach
  void installTools() {
    List.of("mvn", "micromamba", "docker", "gcloud").forEach(tool -> install(tool, 0));
  }

  /** Each fails unless it runs in the checkout. */
  private void install(String tool, int status) {
    String script =
        "#!/bin/sh\necho %s \"$@\" >>'%s'\ntest $1 = storage && cat >'%s'\ntest -f metadata.json && exit %d\n"
            .formatted(tool, calls(), folder.resolve("spec"), status);
    assertThat(Events.write(folder, tool, script).toFile().setExecutable(true)).isTrue();
  }

  private Path calls() {
    return folder.resolve("calls");
  }

  private Sluice.Result deploy(String... flags) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(flags));
    command.add(0, Path.of("scripts/deploy").toAbsolutePath().toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Sluice.Result(process.waitFor(), out, err);
  }

  @Test
  void pushesWithJibAndThenWritesTheSpec() throws Exception {
    deploy("--image", IMAGE, "--spec", SPEC).ok();

    assertThat(calls()).content().isEqualTo(JIB + "\n" + WRITE_SPEC + "\n");
    ContainerSpec spec =
        GsonFactory.getDefaultInstance()
            .fromString(Files.readString(folder.resolve("spec")), ContainerSpec.class);
    assertThat(spec.getUnknownKeys()).isEmpty();
    assertThat(spec.getImage()).isEqualTo(IMAGE);
    assertThat(spec.getSdkInfo().getLanguage()).isEqualTo("JAVA");
    assertThat(Sluice.json(spec.toString()).path("metadata"))
        .isEqualTo(Sluice.json(Files.readString(Path.of("metadata.json"))));
  }

  @Test
  void pushesWithDocker() throws Exception {
    deploy("--image=" + IMAGE, "--spec=" + SPEC, "--docker").ok();

    assertThat(calls())
        .hasContent(
            String.join(
                "\n",
                "docker build --platform=linux/amd64 --tag=" + IMAGE + " .",
                "docker push " + IMAGE,
                WRITE_SPEC));
  }

  @Test
  void aDryRunOnlyPrints() throws Exception {
    String out = deploy("--image=" + IMAGE, "--spec=" + SPEC, "--dry-run").ok().out();

    assertThat(out).contains(JIB + "\n").endsWith(WRITE_SPEC + "\n");
    assertThat(calls()).doesNotExist();
  }

  @Test
  void aFailedPushLeavesTheSpecAlone() throws Exception {
    install("mvn", 1);

    assertThat(deploy("--image=" + IMAGE, "--spec=" + SPEC).status()).isOne();
    assertThat(calls()).hasContent(JIB);
  }

  @Test
  void refusesBadFlagsBeforeBuilding() throws Exception {
    deploy("--spec=" + SPEC).isRefused("--image");
    deploy("--image=" + IMAGE, "--spec=gs://bucket/").isRefused("--spec");
    deploy("--image=" + IMAGE, "--spec").isRefused("needs a value");
    deploy("--image=" + IMAGE, "--spec=" + SPEC, "--dryrun").isRefused("no flag --dryrun");

    assertThat(calls()).doesNotExist();
  }
}
