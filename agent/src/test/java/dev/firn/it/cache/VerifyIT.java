package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;

/** A dry run. The long bound on table {@code u} lets an outside write cause a real mismatch. */
@UnderFirn({
  "firn.mode=cache",
  "firn.cache.min-cost=0",
  "firn.cache.verify=1",
  "firn.cache.staleness-for=table:u=1h"
})
class VerifyIT extends CacheCase {
  private static final String MISMATCHES = "firn_cache_mismatches_total";

  @On
  void comparesEveryWouldBeHitAndFindsNoFault() throws Exception {
    Read all = read(ALL);
    // Long enough for PostgreSQL's driver to change from text to binary.
    Metrics dryRun =
        Metrics.during(() -> all.repeated().repeated().repeated().follows(() -> own(BUMP)));
    assertThat(dryRun.hits()).isZero();
    assertThat(dryRun.executions("reason=verify")).isPositive();
    assertThat(dryRun.sum("firn_cache_verifications_total")).isPositive();
    assertThat(dryRun.sum(MISMATCHES)).isZero();
  }

  @On(except = H2)
  void countsAMismatchAndGivesTheDatabasesAnswer() throws Exception {
    Read value = read("select n from u").repeated();
    db.outside("update u set n = 2");
    Metrics after = Metrics.during(() -> assertThat(value.answer()).containsExactly("2"));
    assertThat(after.sum(MISMATCHES)).isOne();
    assertThat(Metrics.during(value::repeated).sum(MISMATCHES)).isZero();
  }
}
