package dev.sluice.soak;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Holds one reading of the table and the dead letters against what was sent. */
final class Ledger {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Traffic traffic;
  private final int[] rows;
  private final BitSet lettered = new BitSet();
  private final BitSet blamed = new BitSet();
  private final BitSet wrong = new BitSet();
  private final int[] redeliveries;
  private int blamesLeft;

  /**
   * @param pythonKills each may make a dead letter of the message that Python had in hand
   */
  Ledger(Traffic traffic, int pythonKills) {
    this.traffic = traffic;
    this.rows = new int[traffic.size()];
    this.redeliveries = new int[traffic.size()];
    this.blamesLeft = pythonKills;
  }

  void addRedelivery(int id) {
    redeliveries[id]++;
  }

  void addRow(int id, String note) {
    rows[id]++;
    if (!traffic.kinds().get(id).lands || !note.equals(Kind.note(id))) {
      wrong.set(id);
    }
  }

  void addLetter(byte[] data, Map<String, String> attributes) throws IOException {
    int id = Traffic.idOf(attributes);
    String spill = attributes.get("sluice.spill");
    byte[] original =
        spill == null ? data : JSON.readTree(new File(spill)).path("data").binaryValue();
    String stage = attributes.get("sluice.stage");
    if (!Arrays.equals(original, traffic.data(id))) {
      wrong.set(id);
    } else if (stage.equals(traffic.kinds().get(id).stage)) {
      lettered.set(id);
    } else if (stage.equals("udf") && (blamed.get(id) || blamesLeft-- > 0)) {
      blamed.set(id);
    } else {
      wrong.set(id);
    }
  }

  /** How many messages are dead letters only because Python was killed. */
  int blamed() {
    return blamed.cardinality();
  }

  /** Which of the first {@code sent} messages did not end where they must. */
  List<Integer> lost(int sent) {
    List<Integer> lost = new ArrayList<>();
    for (int id = 0; id < sent; id++) {
      Kind kind = traffic.kinds().get(id);
      boolean arrived = (!kind.lands || rows[id] > 0) && (kind.stage.isEmpty() || lettered.get(id));
      if (wrong.get(id) || !(arrived || blamed.get(id))) {
        lost.add(id);
      }
    }
    return lost;
  }

  Tally tally(int sent) {
    long repeats = 0;
    long excused = 0;
    for (int id = 0; id < sent; id++) {
      int extra = Math.max(0, rows[id] - 1);
      repeats += extra;
      excused += Math.min(extra, redeliveries[id]);
    }
    return new Tally(sent, lost(sent).size(), repeats - excused, excused, 0);
  }
}
