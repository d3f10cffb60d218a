package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.sluice.proto.ProtoSchema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RowCheckTest {
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @EnumSource
  void bothSidesMakeEqualRowsOfABuiltInCase(BuiltInCase builtIn) throws Exception {
    Workload workload = builtIn.workload();
    List<byte[]> messages = workload.messages().subList(0, 200);

    assertThat(check(workload.schema(), messages, new SluiceChain(workload.schema())))
        .isEqualTo(messages);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          order_id: "a"                 | order_id: "b"                 | order_id
          status: STATUS_UNSPECIFIED    | status: PAID                  | status
          gift_note: ""                 | tags: []                      | gift_note
          tags: "a"                     | tags: ["a", "a"]              | tags
          order_time { nanos: 1000 }    | order_time { nanos: 2000 }    | order_time
          payment { transaction_id: 1 } | payment { transaction_id: 2 } | payment.transaction_id
          items { discount_rate: 0.1 }  | items { discount_rate: 0.2 }  | items[0].discount_rate
          """)
  void aWrongValueFailsTheCheck(String sent, String converted, String path) throws Exception {
    ProtoSchema schema = BuiltInCase.NESTED.schema();
    Converter wrong = payload -> new SluiceChain(schema).convert(encode(schema, converted));

    assertThatThrownBy(() -> check(schema, List.of(encode(schema, sent)), wrong))
        .isInstanceOf(RowsDifferException.class)
        .hasMessageStartingWith("the rows of message 1 differ at " + path + ":");
  }

  @Test
  void aMessageThatTheBaselineRejectsIsReportedAndLeftOut() throws Exception {
    ProtoSchema schema = BuiltInCase.NESTED.schema();
    byte[] small = encode(schema, "payment { transaction_id: 1 }");
    byte[] pastInteger = encode(schema, "payment { transaction_id: 18446744073709551615 }");

    assertThat(check(schema, List.of(small, pastInteger), new SluiceChain(schema)))
        .containsExactly(small);
    assertThat(warnings).singleElement().asString().contains("baseline cannot convert 1 of 2");
  }

  private List<byte[]> check(ProtoSchema schema, List<byte[]> messages, Converter sluice)
      throws Exception {
    TemplateChain baseline = new TemplateChain(schema.message());
    return new RowCheck(schema.message(), baseline.rowType(), new SluiceChain(schema).rowType())
        .convertedByBoth(messages, baseline, sluice, warnings::add);
  }

  private static byte[] encode(ProtoSchema schema, String text) throws TextFormat.ParseException {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(schema.message());
    TextFormat.merge(text, message);
    return message.build().toByteArray();
  }
}
