package dev.sluice.proto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.table.RefusedException;
import dev.sluice.table.Schemas;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The table of types in docs/types.md. */
class TypeTableTest {
  private static final Example ALL =
      Example.file(
          "proto3",
          """
          enum Colour { NONE = 0; RED = 2; }
          message Pair { int32 left_side = 1; int64 right = 2; }
          message M {
            int32 int32 = 1; int64 int64 = 2; sint32 sint32 = 3; sint64 sint64 = 4;
            sfixed32 sfixed32 = 5; sfixed64 sfixed64 = 6; uint32 uint32 = 7; fixed32 fixed32 = 8;
            uint64 uint64 = 9; fixed64 fixed64 = 10; float float = 11; double double = 12;
            bool bool = 13; bytes bytes = 14; string string = 15; Colour enum = 16; Pair pair = 17;
            repeated int64 list = 18; map<int32, string> map = 19; repeated string texts = 20;
            google.protobuf.Timestamp at = 21; google.protobuf.Duration span = 22;
            google.protobuf.Int32Value boxed = 23; google.protobuf.UInt64Value big = 24;
            google.protobuf.FieldMask mask = 25; google.protobuf.Struct struct = 26;
            google.protobuf.Value value = 27; google.protobuf.ListValue values = 28;
            google.protobuf.Any any = 29; google.protobuf.Empty empty = 30; M self = 31;
            google.type.Date day = 32; google.type.TimeOfDay time = 33;
            google.type.Decimal decimal = 34; google.type.LatLng spot = 35;
          }
          """);

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int32 INTEGER    | -2147483648 | '-2147483648'
          int64 INTEGER    | -9223372036854775808 | '-9223372036854775808'
          sint32 INTEGER   | -1 | '-1'
          sint64 INTEGER   | 9223372036854775807 | '9223372036854775807'
          sfixed32 INTEGER | -2 | '-2'
          sfixed64 INTEGER | -3 | '-3'
          uint32 INTEGER   | 4294967295 | '4294967295'
          fixed32 INTEGER  | 4294967295 | '4294967295'
          uint64 NUMERIC   | 18446744073709551615 | '18446744073709551615'
          fixed64 NUMERIC  | 9223372036854775808 | '9223372036854775808'
          float FLOAT      | 0.1 | 0.1
          float FLOAT      | nan | 'NaN'
          double FLOAT     | -inf | '-Infinity'
          double FLOAT     | -0.0 | -0.0
          bool BOOLEAN     | true | true
          bytes BYTES      | '\\373\\377' | '+/8='
          string STRING    | 'a\\nb' | 'a\\nb'
          enum STRING      | RED | 'RED'
          enum STRING      | 7 | '7'
          pair RECORD<leftSide INTEGER, right INTEGER> | {right: 4} | {'leftSide':'0','right':'4'}
          list REPEATED INTEGER | [3, 0] | ['3','0']
          map REPEATED RECORD<key INTEGER, value STRING> | {key: 1} | [{'key':'1','value':''}]
          at TIMESTAMP     | {seconds: -1 nanos: 999999999} | '1969-12-31T23:59:59.999999Z'
          span RECORD<seconds INTEGER, nanos INTEGER> | {nanos: -5} | {'seconds':'0','nanos':'-5'}
          boxed INTEGER    | {} | '0'
          big NUMERIC      | {value: 5} | '5'
          mask STRING      | {paths: ['a_b.c', 'line_1']} | 'aB.c,line1'
          mask STRING      | {paths: ['userName.first_name', '']} | 'userName.firstName'
          struct JSON      | {fields {key: 'a_b' value {bool_value: true}}} | {'a_b':true}
          value JSON       | {string_value: '42'} | '42'
          values JSON      | {values {number_value: 1.5} values {}} | [1.5,null]
          any JSON         | {[x/t.Pair] {right: 1}} | {'@type':'x/t.Pair','leftSide':0,'right':'1'}
          any JSON         | {[x/google.protobuf.Duration] {}} | {'@type':'x/google.protobuf.Duration','value':'0s'}
          any JSON         | {type_url: 'x/no.Such' value: 'abc'} | {'@type':'x/no.Such','value':'YWJj'}
          empty JSON       | {} | {}
          day RECORD<year INTEGER, month INTEGER, day INTEGER> | {year: 9} | {'year':'9','month':'0','day':'0'}
          decimal RECORD<value STRING> | {value: '1.50'} | {'value':'1.50'}
          spot RECORD<latitude FLOAT, longitude FLOAT> | {latitude: 1} | {'latitude':1.0,'longitude':0.0}
          """)
  void infersAndFills(String column, String value, String expected) {
    assertThat(ALL.table().columns())
        .extracting(inferred -> Schemas.toText(List.of(inferred)))
        .contains(column);
    writesTo(column, value, expected);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int64 NUMERIC    | -9223372036854775808 | '-9223372036854775808'
          int64 BIGNUMERIC | 100 | '100'
          int64 STRING     | -7 | '-7'
          int64 FLOAT      | 9007199254740994 | 9.007199254740994E15
          uint64 INTEGER   | 9223372036854775807 | '9223372036854775807'
          uint64 STRING    | 18446744073709551615 | '18446744073709551615'
          float NUMERIC    | 0.1 | '0.1'
          double NUMERIC   | -0.0000000015 | '-0.000000002'
          float STRING     | 0.7 | '0.7'
          double STRING    | inf | 'Infinity'
          bool STRING      | false | 'false'
          bytes STRING     | 'hi' | 'aGk='
          string DATE      | '2024-02-29' | '2024-02-29'
          string JSON      | '[1, 2]' | [1,2]
          string INTEGER   | '12' | '12'
          enum INTEGER     | RED | '2'
          pair JSON        | {right: 4} | {'leftSide':0,'right':'4'}
          pair STRING      | {} | '{\\'leftSide\\':0,\\'right\\':\\'0\\'}'
          list JSON        | [1, 2] | ['1','2']
          texts JSON       | [] | []
          map JSON         | {key: -1 value: 'x'} | {'-1':'x'}
          at RECORD<seconds INTEGER, nanos INTEGER> | {seconds: 1 nanos: 1} | {'seconds':'1','nanos':'1'}
          at DATETIME      | {seconds: 86399 nanos: 7000} | '1970-01-01T23:59:59.000007'
          at STRING        | {nanos: 1} | '1970-01-01T00:00:00.000000001Z'
          span STRING      | {seconds: 1 nanos: 500000000} | '1.500s'
          span FLOAT       | {nanos: -250000000} | -0.25
          boxed RECORD<value INTEGER> | {value: 3} | {'value':'3'}
          boxed STRING     | {value: 3} | '3'
          mask RECORD<paths REPEATED STRING> | {paths: ['a_b.c_d', 'e']} | {'paths':['a_b.c_d','e']}
          struct STRING    | {} | '{}'
          value STRING     | {null_value: NULL_VALUE} | 'null'
          any RECORD<typeUrl STRING, value BYTES> | {[x/t.Pair] {right: 1}} | {'typeUrl':'x/t.Pair','value':'EAE='}
          any RECORD<type_url STRING, value BYTES> | {type_url: 'x/y' value: 'a'} | {'type_url':'x/y','value':'YQ=='}
          empty STRING     | {} | '{}'
          day DATE         | {year: 1 month: 1 day: 1} | '0001-01-01'
          time TIME        | {hours: 9 seconds: 1 nanos: 1999} | '09:00:01.000001'
          decimal NUMERIC  | {value: '2.5e1'} | '25'
          decimal NUMERIC  | {} | '0'
          spot GEOGRAPHY   | {latitude: 1.5 longitude: -70} | 'POINT(-70 1.5)'
          """)
  void writesTo(String column, String value, String expected) {
    assertThat(row(column, value)).isEqualTo("{'" + field(column) + "':" + expected + "}");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int64 FLOAT    | 9007199254740993 | int64: 9007199254740993 is not exact as a FLOAT; make the column NUMERIC
          uint64 INTEGER | 9223372036854775808 | uint64: 9223372036854775808 does not fit INTEGER; make the column NUMERIC
          list REPEATED FLOAT | [1, 9007199254740993] | list[1]: 9007199254740993 is not exact
          double NUMERIC | nan | double: NaN does not fit NUMERIC; make the column FLOAT
          double NUMERIC | 1e29 | double: 1.0E+29 does not fit NUMERIC; use a wider column type
          string DATE    | '2023-02-29' | string: '2023-02-29' is not a valid DATE
          at TIMESTAMP   | {seconds: 253402300800} | at: 253402300800 seconds from 1970 is outside the years 1 to 9999
          at TIMESTAMP   | {nanos: -1} | at: nanos is -1, and must be 0 to 999999999
          span STRING    | {seconds: 1 nanos: -1} | span: 1 seconds and -1 nanos is not a Duration
          value JSON     | {number_value: nan} | value: JSON cannot hold the number NaN; send it as a string
          any JSON       | {type_url: 'x/t.Pair' value: '\\010'} | any: the Any does not hold a valid t.Pair
          day DATE       | {month: 2 day: 1} | day: year 0, month 2, day 1 is not a date
          time TIME      | {hours: 24} | time: 24:00:00 is not a time of day
          spot GEOGRAPHY | {latitude: 91} | spot: latitude 91.0, longitude 0.0 is not on the globe
          """)
  void aValueThatDoesNotFitNamesItsColumn(String column, String value, String expected) {
    assertThat(row(column, value)).startsWith(Outcome.CONVERT + expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int32 BOOLEAN",
        "int32 REPEATED INTEGER",
        "list INTEGER",
        "double INTEGER",
        "pair INTEGER",
        "string RECORD<a STRING>",
        "map REPEATED JSON",
        "struct RECORD<fields JSON>",
        "at DATE"
      })
  void aColumnThatCannotHoldItsFieldIsRefused(String column) {
    assertThatThrownBy(() -> ALL.into(column).row(""))
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("column " + field(column) + " is ")
        .hasMessageContaining("cannot hold field t.M." + field(column) + " of type ");
  }

  private static String row(String column, String value) {
    return ALL.into(column).row(field(column) + ": " + value);
  }

  private static String field(String column) {
    return column.substring(0, column.indexOf(' '));
  }
}
