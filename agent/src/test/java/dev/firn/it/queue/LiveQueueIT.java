package dev.firn.it.queue;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The limit in {@code observe} mode, switched on and off while the application runs. */
class LiveQueueIT {
  private static final String READ = "select n from t";

  private static Connection older;
  private static Future<String> waiter;

  @On(POSTGRES)
  void changesTakeEffectOnThoseWhoWait(Database db) throws Exception {
    Jam.createTables(db);
    try (Jvm jvm = Launch.underFirn().start()) {
      jvm.run(
          () -> {
            older = db.connect();
            Sql.run(older, "begin", Jam.LOCK);
          });
      Command.run("set", jvm.pid(), "queue.limit=-1").exits(2, "firn.queue.limit");
      Command.run("set", jvm.pid(), "queue.limit=1", "queue.timeout=200ms").succeeds();
      jvm.run(
          () -> {
            Future<Integer> occupant = Jam.occupy(db);
            assertThatThrownBy(() -> Sql.rows(db.connect(), READ))
                .isInstanceOf(SQLTimeoutException.class)
                .hasMessageContaining("firn.queue.timeout");
            Sql.run(older, READ, "commit");
            occupant.get();
            Jam.of(db);
          });

      Command.run("set", jvm.pid(), "queue.timeout=0").succeeds();
      releasesAWaiter(jvm, db, "set", jvm.pid(), "queue.limit=0");

      Command.run("set", jvm.pid(), "queue.limit=1").succeeds();
      jvm.run(() -> assertThat(Jam.occupy(db)).isNotDone());
      releasesAWaiter(jvm, db, "detach", jvm.pid());
    }
  }

  /** If a waiter held the only carrier, the occupant could never finish. */
  @Test
  void virtualThreadsWaitWithoutTheirCarrier() throws Exception {
    Launch launch =
        Launch.underFirn("firn.queue.limit=1")
            .jdk(21)
            .libraries("/byte-buddy/")
            .options("-Djdk.virtualThreadScheduler.parallelism=1");
    try (Jvm jvm = launch.start()) {
      jvm.run(
          () -> {
            ExecutorService virtual =
                (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            OddDriver driver = new OddDriver(0);
            driver.execute(READ);
            List<Future<Boolean>> all = new ArrayList<>();
            all.add(virtual.submit(() -> driver.execute(OddDriver.NESTS_AND_WAITS)));
            Await.until("the place to be taken", driver::hasNested);
            for (int i = 0; i < 1_000; i++) {
              all.add(virtual.submit(() -> driver.execute(READ)));
            }
            Await.until("all to wait", () -> Metrics.scrape().sum("firn_queue_waiting") == 1_000);
            driver.release();
            for (Future<Boolean> each : all) {
              each.get();
            }
          });
    }
  }

  private static void releasesAWaiter(Jvm jvm, Database db, Object... command) throws Exception {
    jvm.run(() -> waiter = Jam.enqueue(db, () -> Sql.value(older, READ)));
    Command.run(command).succeeds();
    jvm.run(
        () -> {
          Await.until("the waiter's release", waiter::isDone);
          assertThat(waiter.get()).isEqualTo("1");
        });
  }
}
