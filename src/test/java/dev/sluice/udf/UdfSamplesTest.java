package dev.sluice.udf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class UdfSamplesTest {
  private static final String PAID =
      json(
          "{'orderId':'A-1','placedAt':'2026-03-01T12:00:00Z','status':'PAID',"
              + "'customer':{'name':'Zoë','email':'zoe@example.com','country':'DE'},"
              + "'items':[{'sku':'tea','quantity':2,'unitPriceCents':'1250'},"
              + "{'sku':'cup','quantity':1,'unitPriceCents':'499'}],"
              + "'labels':{'channel':'web'},'gift':false}");
  private static final String EMPTY =
      json("{'orderId':'','status':'STATUS_UNSPECIFIED','items':[],'labels':{},'gift':false}");

  @Test
  void enrichAddsTotalsAndFailsANegativeQuantity() throws IOException {
    assertThat(run("enrich.py", PAID, EMPTY, PAID.replace(":2,", ":-2,")))
        .containsExactly(
            PAID.replace("false}", json("false,'totalCents':2999,'itemCount':3}")),
            EMPTY.replace("false}", json("false,'totalCents':0,'itemCount':0}")),
            "failed: ValueError: tea has a negative quantity: -2 (enrich.py, line 13)");
  }

  @Test
  void redactHidesNameAndEmail() throws IOException {
    assertThat(run("redact.py", PAID, EMPTY))
        .containsExactly(PAID.replaceAll("Zoë|zoe@example.com", "[redacted]"), EMPTY);
  }

  @Test
  void filterKeepsPaidOrders() throws IOException {
    assertThat(run("filter.py", PAID, PAID.replace("PAID", "CANCELLED"), EMPTY))
        .containsExactly(PAID, "", "");
  }

  @Test
  void fanOutGivesOneRowPerItem() throws IOException {
    String placedAt = json("'2026-03-01T12:00:00Z'");
    String rows =
        json(
            "{'orderId':'A-1','placedAt':'2026-03-01T12:00:00Z',"
                + "'sku':'tea','quantity':2,'unitPriceCents':'1250'} | "
                + "{'orderId':'A-1','placedAt':'2026-03-01T12:00:00Z',"
                + "'sku':'cup','quantity':1,'unitPriceCents':'499'}");
    String undated = PAID.replace(json("'placedAt':") + placedAt + ",", "");

    assertThat(run("fan_out.py", PAID, undated, EMPTY))
        .containsExactly(rows, rows.replace(placedAt, "null"), "");
  }

  private static List<String> run(String sample, String... messages) throws IOException {
    Path file = Path.of("udf-samples", sample);
    Udf udf = new Udf(file.toString(), Files.readString(file), "transform", 30);
    try (UdfProcess process = UdfProcess.start(udf)) {
      return Calls.call(process, messages);
    }
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
