package dev.sluice.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaJsonTest {
  private static TableSchema parse(String json) {
    return SchemaJson.parse(json.replace('\'', '"').getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "{'fields':%s}",
        "{'BigQuery Schema':%s}",
        "{'id':'t','schema':{'fields':%s}}",
        "\ufeff// Orders.\r\n%s"
      })
  void readsEachFormOfFile(String form) {
    String columns =
        "[{'name':'a','type':'int64'},{'Name':'b','type':'STRUCT','mode':'repeated','fields':[{'name':'c','type':'BOOL'}]},]";
    assertThat(parse(form.formatted(columns)))
        .isEqualTo(Schemas.parse("a INTEGER, b REPEATED RECORD<c BOOLEAN>"));
  }

  @Test
  void printsWhatItReads() {
    String json =
        "[{'name':'a','type':'NUMERIC','mode':'REQUIRED','description':'Net.','defaultValueExpression':'1','precision':'5','scale':'2','roundingMode':'ROUND_HALF_EVEN'},"
            + "{'name':'b','type':'RECORD','mode':'NULLABLE','fields':[{'name':'c','type':'STRING','mode':'REPEATED','maxLength':'9'}]}]";
    assertThat(SchemaJson.toJson(parse(json)).toString()).isEqualTo(json.replace('\'', '"'));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [{ | not valid JSON at line 1
          `` | expected an array of columns
          [] | a table needs at least one column
          [{'type':'DATE'}] | column 1 has no "name"
          [{'name':'a','type':'TEXT'}] | column a has the type "TEXT"; use one of [STRING,
          [{'name':'a','type':'DATE','mode':'OPTIONAL'}] | column a has the mode "OPTIONAL"
          [{'name':'a.b','type':'DATE'}] | BigQuery does not allow the column name "a.b"
          [{'name':'_TABLE_x','type':'DATE'}] | BigQuery does not allow the column name "_TABLE_x"
          [{'name':'a','type':'DATE'},{'name':'A','type':'DATE'}] | columns a and A have the same name
          [{'name':'a','type':'RECORD'}] | column a is a RECORD with no fields
          [{'name':'a','type':'JSON','fields':[{'name':'b','type':'DATE'}]}] | column a has fields, so its type must be RECORD
          [{'name':'a','type':'NUMERIC','precision':20,'scale':10}] | column a is NUMERIC(20, 10); the scale must be 0 to 9
          [{'name':'a','type':'BIGNUMERIC','precision':39}] | column a is BIGNUMERIC(39, 0)
          """)
  void refuses(String json, String message) {
    assertThatThrownBy(() -> parse(json))
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void refusesASixteenthRecordLevel() {
    assertThatThrownBy(() -> Schemas.parse("a RECORD<".repeat(16) + "b DATE"))
        .hasMessageContaining("nested past BigQuery's 15 RECORD levels");
  }
}
