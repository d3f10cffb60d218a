package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.table.RefusedException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompatibilityTest {
  private static final String OLD =
      "optional int32 id = 1; optional M next = 2; repeated string tags = 3;";

  private static void check(String newFields) {
    Compatibility.check(schema(OLD), schema(newFields), PlanSettings.DEFAULTS);
  }

  private static ProtoSchema schema(String fields) {
    return ProtoSchema.load(
        "/m.proto",
        ("syntax = 'proto2'; message M { " + fields + " }").getBytes(UTF_8),
        path -> Optional.empty(),
        "M");
  }

  @ParameterizedTest
  @ValueSource(strings = {OLD + " optional bool added = 4;", "optional int64 id = 1;"})
  void fieldsMayComeGoAndWiden(String fields) {
    org.assertj.core.api.Assertions.assertThatCode(() -> check(fields)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          optional sint32 id = 1;   | was int32 id and is now sint32 id
          optional int32 key = 1;   | is now int32 key
          optional string tags = 3; | was repeated string tags
          optional int32 id = 9;    | has a new number
          required bool added = 4;  | is required
          """)
  void aChangeThatMisreadsOlderMessagesIsRefused(String fields, String mention) {
    assertThatThrownBy(() -> check(fields))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(mention);
  }
}
