package dev.sluice.proto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.table.Column;
import dev.sluice.table.ColumnType;
import dev.sluice.table.RowLayout;
import dev.sluice.table.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SchemaExtensionTest {
  private static final ProtoSchema OLD = schema("int32 id = 1; string email = 2;");
  private static final ProtoSchema NEW =
      schema("int32 id = 1; string email = 2; string coupon_code = 3;");

  private static ProtoSchema schema(String fields) {
    return ProtoSchema.load(
        "/m.proto",
        ("syntax = 'proto3'; message M { " + fields + " }").getBytes(UTF_8),
        path -> Optional.empty(),
        "M");
  }

  private static List<String> extend(ProtoSchema udfWrittenFor, String... columns) {
    TableSchema table =
        new TableSchema(
            Arrays.stream(columns).map(name -> Column.of(name, ColumnType.STRING)).toList());
    return SchemaInference.extend(
            NEW, PlanSettings.DEFAULTS, RowLayout.of(table, column -> true), udfWrittenFor)
        .columns()
        .stream()
        .map(Column::name)
        .toList();
  }

  @Test
  void eachFieldWithNoColumnGetsOneAtTheEnd() {
    assertThat(extend(null, "extra", "coupon_code"))
        .containsExactly("extra", "coupon_code", "id", "email");
  }

  @Test
  void aTableThatAUdfShapesGainsOnlyFieldsThatAreNewerThanTheLaunch() {
    assertThat(extend(NEW, "id", "total")).containsExactly("id", "total");
    assertThat(extend(OLD, "id", "total")).containsExactly("id", "total", "couponCode");
  }

  @Test
  void aTableOfTheMessagesOwnFieldsFollowsItThroughAUdfToo() {
    assertThat(extend(NEW, "id", "email")).containsExactly("id", "email", "couponCode");
  }
}
