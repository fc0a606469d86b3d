package dev.firn.it.cache;

import static dev.firn.it.cache.Read.HIT;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Statement;
import java.util.Map;

/** What the application can say to the cache, and what the metrics say back. */
class OptOutIT extends CacheCase {
  private static final String SWITCH = "ALTER SESSION SET USE_CACHED_RESULT = ";

  @On
  void aRepeatHitsByItsThirdExecution() throws Exception {
    Read all = read(ALL);
    all.answer();
    all.answer();
    assertThat(Metrics.during(all::answer).executions("tier=result", "outcome=hit")).isOne();
    own(BUMP);
    assertThat(all.reason()).isEqualTo("invalidated");
  }

  @On
  void aHintKeepsOneQueryOut() throws Exception {
    read(ALL).cached();
    read(Read.NO_CACHE + ALL).bypasses("hint");
    read(ALL + " -- FIRN:NO-CACHE").bypasses("hint");
    read("select '/* firn:no-cache */' from t").cached();
  }

  @On
  void aSessionOptsOutAndBackIn() throws Exception {
    Read other = new Read(writer, ALL).cached();
    Read all = read(ALL).cached();
    try (Statement statement = reader.createStatement()) {
      assertThat(statement.execute(SWITCH + "FALSE")).isFalse();
      assertThat(statement.getUpdateCount()).isZero();
    }
    all.bypasses("session_opt_out");
    assertThat(other.reason()).isEqualTo(HIT);
    other.follows(() -> Sql.run(reader, BUMP));

    Sql.update(reader, "alter session set use_cached_result=true;");
    all.cached();
    Sql.update(reader, SWITCH + "false");
    all.bypasses("session_opt_out");
    Sql.run(reader, "alter session unset use_cached_result");
    all.cached();
  }

  @On
  void optingOutLeavesTheTransactionAlone() throws Exception {
    reader.setAutoCommit(false);
    Sql.run(reader, BUMP, SWITCH + "FALSE");
    assertThat(read(ALL).answer()).containsExactly("1|11", "2|21");
    reader.rollback();
    assertThat(read(ALL).answer()).containsExactly("1|10", "2|20");
  }

  @On(POSTGRES)
  void theMetricsNameWhatEmptiesTheCache() throws Exception {
    assertThat(causes(() -> own(BUMP))).containsOnlyKeys("own_write");
    assertThat(causes(() -> own("do $$ begin " + BUMP + "; end $$")))
        .containsKey("unknown_statement");
    assertThat(causes(() -> db.outside(BUMP))).containsOnlyKeys("unexplained");
  }

  private Map<String, Long> causes(Task write) throws Exception {
    Read all = read(ALL).cached();
    return Metrics.during(() -> all.follows(write)).invalidations();
  }
}
