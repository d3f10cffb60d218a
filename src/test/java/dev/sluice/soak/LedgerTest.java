package dev.sluice.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The soak's accounting notices each way in which a job can fail. */
class LedgerTest {
  private static final int GOOD = 0;
  private static final int MALFORMED = 1;
  private static final int UNKNOWN_FIELD = 2;
  private static final Traffic TRAFFIC =
      new Traffic(List.of(Kind.GOOD, Kind.MALFORMED, Kind.UNKNOWN_FIELD));

  private final Ledger ledger = new Ledger(TRAFFIC, 1);

  @Test
  void aMessageIsLostUntilAllThatItsKindDemandsHasArrived() throws IOException {
    assertThat(ledger.lost(3)).containsExactly(GOOD, MALFORMED, UNKNOWN_FIELD);
    row(GOOD);
    letter(MALFORMED, "parse");
    row(UNKNOWN_FIELD);
    assertThat(ledger.lost(3)).containsExactly(UNKNOWN_FIELD);
    letter(UNKNOWN_FIELD, "unknown-fields");
    assertThat(ledger.tally(3)).isEqualTo(new Tally(3, 0, 0, 0, 0));
  }

  @Test
  void aWrongValueOrStageIsALoss() throws IOException {
    ledger.addRow(GOOD, "something else");
    letter(MALFORMED, "write");
    assertThat(ledger.lost(2)).containsExactly(GOOD, MALFORMED);
  }

  @Test
  void aLetterWithoutTheOriginalBytesIsALoss() throws IOException {
    ledger.addLetter(new byte[1], attributes(MALFORMED, "parse"));
    assertThat(ledger.lost(2)).contains(MALFORMED);
  }

  @Test
  void poisonInTheTableIsALoss() throws IOException {
    letter(MALFORMED, "parse");
    row(MALFORMED);
    assertThat(ledger.lost(2)).contains(MALFORMED);
  }

  @Test
  void aKilledPythonExcusesOneMessage() throws IOException {
    letter(GOOD, "udf");
    letter(UNKNOWN_FIELD, "udf");
    assertThat(ledger.lost(3)).containsExactly(MALFORMED, UNKNOWN_FIELD);
  }

  @Test
  void aRedeliveryExcusesOneRowOfItsOwnMessage() {
    ledger.addRedelivery(GOOD);
    List.of(GOOD, GOOD, GOOD, UNKNOWN_FIELD, UNKNOWN_FIELD).forEach(this::row);
    assertThat(ledger.tally(3)).isEqualTo(new Tally(3, 2, 2, 1, 0));
  }

  @Test
  void aDuplicateFailsOnlyTheExactModesAndALossOrStallFailsAll() {
    assertThat(Mode.values())
        .filteredOn(new Tally(9, 0, 1, 0, 0)::keepsPromiseOf)
        .containsExactly(Mode.STREAMING_INSERTS, Mode.AT_LEAST_ONCE);
    assertThat(Mode.values())
        .noneMatch(new Tally(9, 1, 0, 0, 0)::keepsPromiseOf)
        .noneMatch(Tally.NOTHING.stalledWith(0)::keepsPromiseOf);
  }

  private void row(int id) {
    ledger.addRow(id, Kind.note(id));
  }

  private void letter(int id, String stage) throws IOException {
    ledger.addLetter(TRAFFIC.data(id), attributes(id, stage));
  }

  private static Map<String, String> attributes(int id, String stage) {
    return Map.of(Traffic.ID_ATTRIBUTE, Integer.toString(id), "sluice.stage", stage);
  }
}
