package dev.sluice.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLetterFormatTest {
  private static final byte[] DATA = {1, 2, 3};

  @TempDir Path folder;

  private DeadLetterFormat format(boolean jsonPayload) {
    return new DeadLetterFormat(new SpillFolder(folder.toString()), jsonPayload);
  }

  private static Message original(byte[] data, Map<String, String> attributes) {
    return new Message(data, attributes, "41", Instant.parse("2026-03-01T12:00:00.250Z"), null);
  }

  @Test
  void aLetterIsTheOriginalWithItsCause() {
    Message letter =
        format(false)
            .toMessage(
                DeadLetter.of(
                    original(DATA, Map.of("origin", "Zürich")), Stage.PARSE, "cut short"));

    assertThat(letter.data()).isEqualTo(DATA);
    assertThat(letter.attributes())
        .isEqualTo(
            Map.of(
                "origin",
                "Zürich",
                "sluice.format",
                "1",
                "sluice.stage",
                "parse",
                "sluice.error",
                "cut short",
                "sluice.messageId",
                "41",
                "sluice.publishTime",
                "2026-03-01T12:00:00.250Z",
                "exceptionClassName",
                "com.google.protobuf.InvalidProtocolBufferException",
                "exceptionMessage",
                "cut short",
                "pubsubMessageId",
                "41"));
  }

  @Test
  void attributesThatCollideOrThatPubsubRefusesAreEscaped() {
    Map<String, String> attributes =
        Map.of(
            "error",
            "mine",
            "sluice.stage",
            "theirs",
            "sluice.original.x",
            "x",
            "googclient_schemaname",
            "s");

    Message letter =
        format(false).toMessage(DeadLetter.of(original(DATA, attributes), Stage.WRITE, "refused"));

    assertThat(PubsubLimits.violation(letter)).isEmpty();
    assertThat(letter.attributes())
        .containsEntry("error", "refused")
        .containsEntry("sluice.stage", "write");
    attributes.forEach(
        (key, value) ->
            assertThat(letter.attributes()).containsEntry("sluice.original." + key, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"e", "é", "行", "🎲"})
  void aLongErrorIsCutBetweenCharacters(String character) {
    Message letter =
        format(false)
            .toMessage(
                DeadLetter.of(original(DATA, Map.of()), Stage.CONVERT, character.repeat(2000)));

    int width = character.getBytes(UTF_8).length;
    assertThat(letter.attributes())
        .containsEntry("sluice.error", character.repeat(1021 / width) + "...")
        .containsEntry("error", character.repeat(509 / width) + "...");
  }

  @Test
  void aLetterWithTooManyAttributesIsSpilledWhole() throws IOException {
    Map<String, String> attributes =
        IntStream.range(0, 100).boxed().collect(Collectors.toMap(n -> "key" + n, n -> "value"));

    Message pointer =
        format(false).toMessage(DeadLetter.of(original(DATA, attributes), Stage.UDF, "raised"));

    assertThat(PubsubLimits.violation(pointer)).isEmpty();
    assertThat(pointer.data()).isEmpty();
    assertThat(pointer.attributes()).containsEntry("sluice.stage", "udf");
    Message whole =
        new SpillFolder(folder.toString()).read(pointer.attributes().get("sluice.spill"));
    assertThat(whole.data()).isEqualTo(DATA);
    assertThat(whole.attributes()).containsAllEntriesOf(attributes);
  }

  @Test
  void aSpillFolderReadsNoFileOutsideItself() throws IOException {
    String file =
        new SpillFolder(folder.resolve("other").toString()).write(original(DATA, Map.of()));
    SpillFolder own = new SpillFolder(folder.resolve("own").toString());

    assertThatThrownBy(() -> own.read(file)).hasMessageContaining("is not a spilled message");
    assertThatThrownBy(() -> own.read(file.replace("/other/", "/own/../other/")))
        .hasMessageContaining("is not a spilled message");
  }

  @Test
  void jsonTakesThePlaceOfTheDataOnlyWhenAskedFor() {
    byte[] json = "{}".getBytes(UTF_8);
    DeadLetter letter =
        DeadLetter.of(original(DATA, Map.of()), Stage.UDF, "raised").withJson(() -> json);

    assertThat(format(false).toMessage(letter).data()).isEqualTo(DATA);
    assertThat(format(true).toMessage(letter).data()).isEqualTo(json);
    assertThat(format(true).toMessage(letter).attributes()).containsEntry("sluice.payload", "json");
  }
}
