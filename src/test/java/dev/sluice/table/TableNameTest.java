package dev.sluice.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableNameTest {
  @ParameterizedTest
  @CsvSource({"my-p:d.t, my-p", "my-p.d.t, my-p", "example.com:p:d.t, example.com:p"})
  void readsBothSpellings(String spec, String project) {
    assertThat(TableName.parse(spec)).isEqualTo(new TableName(project, "d", "t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "t", "d.t", "p:d.", "p:d.a/b"})
  void refusesAnythingElse(String spec) {
    assertThatThrownBy(() -> TableName.parse(spec))
        .isInstanceOf(RefusedException.class)
        .hasMessageEndingWith("write PROJECT:DATASET.TABLE");
  }
}
