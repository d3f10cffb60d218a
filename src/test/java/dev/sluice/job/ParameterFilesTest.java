package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.dataflow.model.ParameterMetadata;
import com.google.api.services.dataflow.model.TemplateMetadata;
import dev.sluice.job.ParameterForm.Field;
import dev.sluice.job.ParameterForm.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterFilesTest {
  private static final Path METADATA = Path.of("metadata.json");
  private static final Path PAGE = Path.of("docs/parameters.md");

  private static TemplateMetadata metadata;

  @BeforeAll
  static void readMetadata() throws IOException {
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(METADATA, ParameterFiles.metadata());
      Files.writeString(PAGE, ParameterFiles.page());
    }
    metadata =
        GsonFactory.getDefaultInstance()
            .fromString(Files.readString(METADATA), TemplateMetadata.class);
  }

  private static ParameterMetadata parameter(String name) {
    return metadata.getParameters().stream()
        .filter(parameter -> parameter.getName().equals(name))
        .findAny()
        .orElseThrow(() -> new AssertionError("metadata.json has no " + name));
  }

  private static boolean accepts(String name, String value) {
    return parameter(name).getRegexes().stream().allMatch(value::matches);
  }

  @Test
  void theFilesAreUpToDate() throws IOException {
    assertThat(METADATA).as(ParameterFiles.REWRITE_COMMAND).hasContent(ParameterFiles.metadata());
    assertThat(PAGE).as(ParameterFiles.REWRITE_COMMAND).hasContent(ParameterFiles.page());
  }

  @Test
  void everyOptionIsAParameter() {
    assertThat(metadata.getParameters())
        .as("each option needs a row in ParameterForm")
        .extracting(parameter -> "--" + parameter.getName())
        .containsExactlyInAnyOrderElementsOf(
            ParameterFiles.OPTIONS.options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Arrays.stream(option.names()))
                .toList());
  }

  @Test
  void dataflowKnowsEveryKey() {
    assertThat(metadata.getUnknownKeys()).isEmpty();
    assertThat(metadata.getName()).isNotBlank();
    assertThat(
            List.of(
                metadata.getStreaming(),
                metadata.getSupportsAtLeastOnce(),
                metadata.getSupportsExactlyOnce()))
        .containsOnly(true);
    assertThat(metadata.getParameters())
        .allSatisfy(
            parameter -> {
              assertThat(parameter.getUnknownKeys()).isEmpty();
              assertThat(parameter.getLabel()).isNotBlank();
              assertThat(parameter.getHelpText()).isNotBlank();
            });
  }

  @Test
  void eitherSchemaNameAloneIsEnough() {
    assertThat(metadata.getParameters())
        .filteredOn(parameter -> !parameter.getIsOptional())
        .extracting(ParameterMetadata::getName)
        .containsExactlyInAnyOrder(
            "inputSubscription", "fullMessageName", "outputTableSpec", "outputTopic");
  }

  @Test
  void patternsAreAnchoredPosixAndAcceptTheirDefaults() {
    for (ParameterMetadata parameter : metadata.getParameters()) {
      assertThat(parameter.getRegexes())
          .singleElement()
          .asString()
          .matches("\\^\\(.*\\)\\??\\$")
          .doesNotContain("\\", "(?");
      String fallback = Objects.toString(parameter.getDefaultValue(), "");
      assertThat(accepts(parameter.getName(), fallback))
          .as(parameter.getName())
          .isEqualTo(parameter.getIsOptional());
    }
  }

  @Test
  void parentsExistAndCanTakeTheirTriggers() {
    assertThat(metadata.getParameters())
        .filteredOn(parameter -> parameter.getParentName() != null)
        .isNotEmpty()
        .allSatisfy(
            child -> {
              assertThat(parameter(child.getParentName()).getGroupName()).isNotBlank();
              assertThat(
                      Objects.requireNonNullElse(child.getParentTriggerValues(), List.<String>of()))
                  .allMatch(value -> accepts(child.getParentName(), value));
            });
  }

  @Test
  void pickersFitTheOptionsTypes() {
    for (Group group : ParameterForm.GROUPS) {
      for (Field field : ParameterFiles.declaredFields(group)) {
        Class<?> type = ParameterFiles.option(field).type();
        assertThat(field.kind().paramType().equals("BOOLEAN"))
            .as(field.name())
            .isEqualTo(type == boolean.class || type == Boolean.class);
        if (type.isEnum()) {
          assertThat(field.kind().choices())
              .map(choice -> choice.toUpperCase(Locale.ROOT))
              .containsExactlyInAnyOrderElementsOf(
                  Arrays.stream(type.getEnumConstants()).map(Object::toString).toList());
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          protoSchemaPath   | gs://b/schemas/*.pb          | /tmp/gs://b/schema.pb
          schemaPath        | gs://b/order.proto           | order.proto
          fullMessageName   | shop.v1.Order_2              | shop/Order
          inputSubscription | projects/p/subscriptions/s.1 | projects/p/topics/t
          outputTopic       | projects/a.com:p/topics/t    | projects/p/topics/t/u
          outputTableSpec   | p:d.t                        | d.t
          outputTableSpec   | a.com:p.d.t                  | t
          epochFields       | a.b:millis,c:seconds         | a.b:hours
          udfTimeoutSec     | 5                            | 5s
          writeDisposition  | WRITE_EMPTY                  | WRITE_EMPTY_
          """)
  void patternsTellGoodValuesFromBad(String name, String good, String bad) {
    assertThat(accepts(name, good)).isTrue();
    assertThat(accepts(name, bad)).isFalse();
  }
}
