package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.util.concurrent.Future;

/** A commit that began before Firn did is this JVM's own all the same. */
class StragglerIT {
  private static final String VALUE = "select n from t";

  /** In the child. */
  private static Future<Integer> write;

  @On(POSTGRES)
  void aWriteThatWasUnderWayIsVisibleAtOnceUnderABound(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)", "select pg_advisory_lock(1)");
    try (Jvm jvm =
        Launch.underFirn("firn.mode=off", "firn.cache.min-cost=0", "firn.cache.staleness=1h")
            .start()) {
      jvm.run(
          () -> {
            Connection writer = db.connect();
            write =
                Threads.start(
                    () ->
                        Sql.update(
                            writer, "update t set n = 2 from (select pg_advisory_lock(1)) l"));
          });
      Await.until(
          "a wait", () -> !db.outsideRows("select 1 from pg_locks where not granted").isEmpty());
      Command.run("set", jvm.pid(), "mode=cache").succeeds();
      jvm.run(
          () -> {
            Read value = new Read(db.connect(), VALUE).cached();
            db.outside("select pg_advisory_unlock(1)");
            assertThat(write.get()).isOne();
            assertThat(value.answer()).containsExactly("2");
            Await.until(
                "hits without a probe",
                () -> Metrics.during(value::answer).sum("firn_cache_probes_total") == 0);
          });
    }
  }
}
