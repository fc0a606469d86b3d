package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;

/** A dry run. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.verify=1"})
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

  /** Without ORDER BY the first row is the planner's choice, which is the one way to differ. */
  @On(POSTGRES)
  void countsAMismatchAndGivesTheDatabasesAnswer() throws Exception {
    own("update t set n = 0 where id = 1");
    Read first = read("select id from t limit 1").repeated();
    assertThat(first.answer()).containsExactly("2");
    Sql.run(reader, "set enable_seqscan = off");
    Metrics after = Metrics.during(() -> assertThat(first.answer()).containsExactly("1"));
    assertThat(after.sum(MISMATCHES)).isOne();
    assertThat(Metrics.during(first::repeated).sum(MISMATCHES)).isZero();
  }
}
