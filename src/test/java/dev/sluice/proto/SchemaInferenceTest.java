package dev.sluice.proto;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.table.Column;
import dev.sluice.table.RefusedException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaInferenceTest {
  @Test
  void columnsFollowTheDeclarationUnderJsonOrProtoNames() {
    Example example = Example.of("int32 b_c = 2; int32 a = 1 [json_name = 'first'];");
    assertThat(example.columns()).isEqualTo("bC INTEGER, first INTEGER");
    assertThat(example.withProtoNames().columns()).isEqualTo("b_c INTEGER, a INTEGER");
  }

  @Test
  void aRequiredFieldIsNullableAndAGroupIsARecord() {
    assertThat(
            Example.file(
                    "proto2",
                    "message M { required int32 a = 1; repeated group G = 2 { optional bool b = 3;"
                        + " } }")
                .columns())
        .isEqualTo("a INTEGER, g REPEATED RECORD<b BOOLEAN>");
  }

  @Test
  void extensionsFollowTheDeclaredFieldsByNumber() {
    Example example =
        Example.file(
            "proto2",
            """
            message M { extensions 1 to 8; optional int32 own = 9; }
            message Scope { extend M { repeated bool late = 2; } }
            extend M { optional string early_note = 1; }
            """);
    assertThat(example.row("[t.early_note]: 'x'"))
        .isEqualTo("{'own':null,'earlyNote':'x','late':[]}");
  }

  @Test
  void recursionTurnsToJsonAtTheFirstTypeThatRepeats() {
    Example example =
        Example.file("proto3", "message M { A a = 1; } message A { repeated M ms = 1; A a = 2; }");
    assertThat(example.columns()).isEqualTo("a RECORD<ms REPEATED JSON, a JSON>");
    assertThat(example.row("a { ms { a {} } }"))
        .isEqualTo("{'a':{'ms':[{'a':{'ms':[]}}],'a':null}}");
  }

  @Test
  void nestingPastFifteenLevelsTurnsToJson() {
    String chain =
        IntStream.rangeClosed(1, 14)
            .mapToObj(i -> "message N%d { N%d n = 1; }".formatted(i, i + 1))
            .collect(joining());
    Example example =
        Example.file(
            "proto3",
            "message M { N1 n = 1; }"
                + chain
                + "message N15 { N16 n = 1; map<bool, bool> m = 2; } message N16 { bool b = 1; }");
    assertThat(example.columns())
        .isEqualTo("n RECORD<".repeat(15) + "n JSON, m JSON" + ">".repeat(15));
    assertThat(example.row("n {".repeat(16) + "}".repeat(16))).contains("{'n':{'b':false},'m':{}}");
  }

  @Test
  void commentsBecomeDescriptions() {
    Example example =
        Example.of(
            """

            // The id,
            // in full.
            int32 a = 1; // Never 0.

            /** A
             * block. */
            int32 b = 2;
            int32 c = 3;
            """);
    assertThat(example.table().columns())
        .extracting(Column::description)
        .containsExactly("The id, in full. Never 0.", "A block.", "");
  }

  @Test
  void aLongCommentIsCutBetweenCharacters() {
    Example example =
        Example.of(
            "\n// %s\nint32 a = 1;\n// x%1$s\nint32 b = 2;\n// 🎲...\nint32 c = 3;"
                .formatted("🎲".repeat(600)));
    assertThat(example.table().columns())
        .extracting(Column::description)
        .containsExactly("🎲".repeat(510) + "...", "x" + "🎲".repeat(510) + "...", "🎲...");
  }

  @Test
  void fieldsThatDifferOnlyInCaseAreRefused() {
    assertThatThrownBy(Example.of("int32 user_id = 1; int32 userid = 2;")::table)
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("fields t.M.user_id and t.M.userid would share the column userId");
  }

  @Test
  void aMessageWithNoFieldsIsRefused() {
    assertThatThrownBy(Example.of("")::table)
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("t.M has no fields");
  }

  @Test
  void typesThatMultiplyAreRefusedBeforeTheyAreExpanded() {
    String fields =
        IntStream.rangeClosed(1, 9)
            .mapToObj(i -> "N%2$d f" + i + " = " + i + ";")
            .collect(joining());
    String chain =
        IntStream.range(0, 14)
            .mapToObj(i -> ("message N%1$d {" + fields + "}").formatted(i, i + 1))
            .collect(joining());
    assertThatThrownBy(
            Example.file("proto3", "message M { N0 n = 1; } message N14 {}" + chain)::table)
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("t.M needs more than BigQuery's");
  }
}
