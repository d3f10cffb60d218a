package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  /** Sets the variables that bash sets at a tab. There is no terminal for compopt to work on. */
  private static final String PRESS_TAB =
      """
      source "$1"; compopt() { :; }
      COMP_LINE=$2; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_sluice; echo "${COMPREPLY[*]}"
      """;

  @ParameterizedTest
  @CsvSource({
    "sluice ing, ingest",
    "sluice ingest --outputTa, --outputTableSpec",
    "sluice ingest --writeDisposition WRITE_T, WRITE_TRUNCATE"
  })
  void bashCompletes(String typed, String word, @TempDir Path folder) throws Exception {
    Path script = Events.write(folder, "completion.bash", Sluice.run("completion").ok().out());

    Process bash =
        new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", script.toString(), typed)
            .redirectErrorStream(true)
            .start();

    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip()).isEqualTo(word);
  }
}
