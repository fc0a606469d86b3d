package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import java.util.List;

/** The allow-list, exclusions and bounds, which apply to what a query reads, however it does. */
@UnderFirn({
  "firn.mode=cache",
  "firn.cache.min-cost=0",
  "firn.cache.include=table:t, table:shown*, table:slow*",
  "firn.cache.exclude=table:shown_secret, user:postgres",
  "firn.cache.staleness-for=table:slow=1h, table:slow_ish=300ms"
})
class RulesIT extends CacheCase {
  @On
  void onlyListedTablesAreCachedUnlessHinted() throws Exception {
    read(ALL).cached();
    read("select n from u").bypasses("excluded");
    read("select t.n from t, u").bypasses("excluded");
    read("/* firn:cache */ select n from u").cached().follows(() -> own("update u set n = 2"));
    read("/* firn:cache */ select current_timestamp from u").bypasses("volatile");
  }

  @On
  void anExclusionOutranksTheListAHintAndAView() throws Exception {
    own("create table shown_secret (n int)", "create view shown as select n from shown_secret");
    read("select n from shown_secret").bypasses("excluded");
    read("/* firn:cache */ select n from shown_secret").bypasses("excluded");
    read("/* firn:cache */ select n from shown").bypasses("excluded");
  }

  @On(POSTGRES)
  void aUserCanBeExcluded() throws Exception {
    read(ALL).cached();
    new Read(db.asAdmin().connect(), ALL).bypasses("excluded");
  }

  @On(except = {H2, SQLITE})
  void aTablesBoundSparesTheProbeAndSpreadsToNoOtherTable() throws Exception {
    own("create table slow as select * from u");
    Read slow = read("select n from slow").cached();
    assertThat(Metrics.during(slow::repeated).sum("firn_cache_probes_total")).isZero();
    read(ALL).cached().follows(() -> db.outside(BUMP));
    read("select max(slow.n) from t, slow")
        .cached()
        .follows(() -> db.outside("update slow set n = 2"));
    slow.repeated().follows(() -> own("update slow set n = 3"));
  }

  @On(except = H2)
  void anOutsideWriteShowsOnceTheBoundHasPassed() throws Exception {
    own("create table slow_ish as select * from u");
    Read read = read("select n from slow_ish").cached();
    db.outside("update slow_ish set n = 2");
    long acknowledged = System.nanoTime();
    // Hits in the meantime must not renew the lease.
    Await.until(
        "the bound", () -> !read.answer().isEmpty() && System.nanoTime() - acknowledged > 300e6);
    assertThat(read.answer()).isEqualTo(List.of("2"));
  }
}
