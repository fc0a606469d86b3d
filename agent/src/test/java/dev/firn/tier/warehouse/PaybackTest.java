package dev.firn.tier.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PaybackTest {
  private static final long SCAN = 100;
  private static final long COPY = 1_000;

  private final Payback payback = new Payback();

  @Test
  void theFirstCopyWaitsUntilScansHaveCostAsMuch() {
    assertThat(scansUntilCopy()).isEqualTo(10);
  }

  @Test
  void aTableThatKeepsChangingIsNeverCopied() {
    for (int scans = 1; scans < 10_000; scans++) {
      payback.scanned(SCAN);
      assertThat(payback.allowsCopy(COPY)).isFalse();
      if (scans % 9 == 0) {
        payback.tableChanged();
      }
    }
  }

  @Test
  void eachCopyThatSavedNothingDoublesTheWait() {
    for (int expected = 10; expected <= 640; expected *= 2) {
      assertThat(scansUntilCopy()).isEqualTo(expected);
      payback.copied(COPY);
    }
  }

  @Test
  void savingsBuyTheNextCopyButNotForEver() {
    payback.copied(COPY);
    payback.saved(1_000 * COPY);
    for (int expected : new int[] {2, 2, 10, 20}) {
      assertThat(scansUntilCopy()).isEqualTo(expected);
      payback.copied(COPY);
    }
  }

  @Test
  void everyHindranceIsDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/warehouse.md"));
    assertThat(Hindrance.values())
        .allSatisfy(h -> assertThat(page).contains("`" + h.label() + "`"));
  }

  private int scansUntilCopy() {
    int scans = 0;
    for (; !payback.allowsCopy(COPY); scans++) {
      payback.scanned(SCAN);
    }
    return scans;
  }
}
