package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;

/** The default, {@code firn.cache.min-cost=auto}, caches what pays. */
@UnderFirn("firn.mode=cache")
class MinCostIT extends CacheCase {
  private static final String REPORT = "select sum(n) from t, generate_series(1, 10000)";

  @On(POSTGRES)
  void givesUpOnEntriesThatDieUnusedAndTriesAgainLater() throws Exception {
    Read report = read(REPORT).cached();
    Await.until(
        "Firn to give up",
        () -> Metrics.during(() -> churn(report)).reasons().containsKey("not_paying"));
    Await.until("Firn to try again", () -> Metrics.during(() -> repeat(report)).hits() > 0);
    report.cached().follows(() -> own(BUMP));
  }

  private void churn(Read report) throws Exception {
    for (int i = 0; i < 20; i++) {
      own(BUMP);
      assertThat(report.answer()).hasSize(1);
    }
  }

  private static void repeat(Read report) {
    for (int i = 0; i < 20; i++) {
      report.repeated();
    }
  }
}
