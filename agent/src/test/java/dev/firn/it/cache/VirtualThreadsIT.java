package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;

/** On JDK 21 a virtual thread that waits inside a monitor keeps its carrier. */
class VirtualThreadsIT {
  private static final int THREADS = 10_000;
  private static final String REPORT = "select max(n) from t, generate_series(1, 50000)";

  @On(POSTGRES)
  void aCrowdOnTwoCarriersFinishesUnpinned(Database db) throws Exception {
    db.outside("create table t as select 1 as n");
    Launch launch =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0")
            .settings("jdk.virtualThreadScheduler.parallelism=2", "jdk.tracePinnedThreads=short")
            .jdk(21);
    try (Jvm jvm = launch.start()) {
      jvm.run(() -> stampede(db));
      assertThat(jvm.output()).doesNotContain("<== monitors");
      assertThat(jvm.metrics().hits()).isGreaterThan(THREADS * 9 / 10);
    }
  }

  private static void stampede(Database db) throws Exception {
    BlockingQueue<Connection> pool = new LinkedBlockingQueue<>();
    for (int i = 0; i < 16; i++) {
      pool.add(db.connect());
    }
    var threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<String>> answers = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      boolean writes = i % 1000 == 999;
      answers.add(threads.submit(() -> request(pool, writes)));
    }
    for (Future<String> answer : answers) {
      assertThat(answer.get()).isEqualTo("1");
    }
  }

  private static String request(BlockingQueue<Connection> pool, boolean writes) throws Exception {
    Connection connection = pool.take();
    try {
      if (writes) {
        Sql.update(connection, "update t set n = 1");
      }
      return Sql.value(connection, REPORT);
    } finally {
      pool.add(connection);
    }
  }
}
