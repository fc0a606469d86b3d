package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.FakeClock;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** No answer depends on the wall clock, which differs from the server's and can step either way. */
class ClockIT {
  private static final String READ = "select n from t";
  private static final String BUMP = "update t set n = n + 1";
  private static final List<Duration> OFFSETS =
      List.of(Duration.ofDays(-2), Duration.ofDays(40), Duration.ZERO);

  private static FakeClock clock;
  private static Jvm jvm;

  /** These live in the child. */
  private static Connection connection;

  private static Read read;
  private static List<String> before;

  @BeforeAll
  static void start() throws Exception {
    clock = new FakeClock();
    jvm =
        clock
            .in(Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0"))
            .settings("firn.cache.staleness=300ms")
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
  }

  @On({POSTGRES, H2})
  void anOwnWriteShowsAtOnce(Database db) throws Exception {
    acrossEachStep(db, READ, () -> read.follows(() -> Sql.run(connection, BUMP)));
  }

  @On(POSTGRES)
  void aStalenessBoundStillRunsOut(Database db) throws Exception {
    acrossEachStep(
        db,
        READ,
        () -> {
          db.outside(BUMP);
          Await.until("the outside write", () -> !read.answer().equals(before));
        });
  }

  /** H2 runs on this clock, and takes today's date to turn a time into a timestamp. */
  @On(H2)
  void anAnswerThatHoldsTodaysDateFollowsTheClock(Database db) throws Exception {
    acrossEachStep(
        db,
        "select cast(noon as timestamp) from t",
        () -> assertThat(read.isCurrent().answer()).isNotEqualTo(before));
  }

  private static void acrossEachStep(Database db, String query, Task check) throws Exception {
    clock.set(Duration.ZERO);
    jvm.run(
        () -> {
          connection = db.connect();
          Sql.run(
              connection,
              "create table t (n int, noon time)",
              "insert into t values (0, '12:00:00')");
          read = new Read(connection, query);
        });
    for (Duration offset : OFFSETS) {
      jvm.run(() -> before = read.cached().answer());
      clock.set(offset);
      assertThat(Duration.between(Instant.now().plus(offset), jvm.call(Instant::now)).abs())
          .isLessThan(Duration.ofHours(1));
      jvm.run(check);
    }
    assertThat(jvm.metrics().faults()).isEmpty();
  }
}
