package dev.firn.it.history;

import static dev.firn.it.history.Scoreboard.Counter.ACKNOWLEDGED;
import static dev.firn.it.history.Scoreboard.Counter.FINISHED;
import static dev.firn.it.history.Scoreboard.Counter.READS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.Vendor;
import java.io.Serializable;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/**
 * A writer counts up while readers check that they never see less than it had acknowledged. Add
 * {@code -Drace.seconds=60} for a long race.
 */
record Race(Database db, String scoreboard, int readers) implements Serializable {
  private static final int LEAST_COMMITS = 30;

  static Race on(Database db) throws Exception {
    Sql.run(
        db.connect(), "create table t (id int primary key, n int)", "insert into t values (1, 0)");
    return new Race(db, Machine.scratchDirectory().resolve("scoreboard").toString(), 2);
  }

  Race withReaders(int count) {
    return new Race(db, scoreboard, count);
  }

  void againstOwnWriter() throws Exception {
    // On a busy machine SQLite's lock can put Firn off for as long as the race would last.
    long hitsBefore = hits();
    long giveUp = System.nanoTime() + Duration.ofSeconds(20).toNanos();
    run(() -> write(false, () -> hits() == hitsBefore && System.nanoTime() < giveUp));
  }

  void againstOutsideWriter(boolean starved) throws Exception {
    run(() -> Outside.run(() -> write(starved, () -> false)));
  }

  /** The first JVM writes, and the others read. */
  void across(List<Jvm> jvms) throws Exception {
    List<Task> tasks =
        new ArrayList<>(List.of(() -> jvms.get(0).run(() -> write(false, () -> false))));
    jvms.stream().skip(1).forEach(jvm -> tasks.add(() -> jvm.run(this::read)));
    Metrics before = jvms.get(1).metrics();
    Threads.run(tasks);
    assertThat(jvms.get(1).metrics().since(before).hits()).isPositive();
  }

  private void run(Task writer) throws Exception {
    List<Task> all = new ArrayList<>(Collections.nCopies(readers, this::read));
    all.add(writer);
    Metrics race = Metrics.during(() -> Threads.run(all));
    assertThat(race.hits()).as("hits among %s", race.reasons()).isPositive();
  }

  private static long hits() throws Exception {
    return Metrics.scrape(Metrics.QUERIES).hits();
  }

  private void read() throws Exception {
    Scoreboard board = new Scoreboard(scoreboard);
    try (Connection connection = db.open()) {
      while (board.get(FINISHED) == 0) {
        long acknowledged = board.get(ACKNOWLEDGED);
        long seen = Long.parseLong(Sql.value(connection, "select n from t where id = 1"));
        assertThat(seen).as("a read after a commit").isGreaterThanOrEqualTo(acknowledged);
        if (board.increment(READS) % 8 == 0) {
          // Without a pause, hits that need no round trip would leave the writer no processor.
          LockSupport.parkNanos(20_000);
        }
      }
    } finally {
      board.increment(FINISHED);
    }
  }

  private void write(boolean starved, Callable<Boolean> goesOn) throws Exception {
    Scoreboard board = new Scoreboard(scoreboard);
    Random random = new Random(1);
    long seconds = Outside.call(() -> Long.getLong("race.seconds", 1));
    long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    try (Connection connection = db.open()) {
      if (starved) {
        starveServerThread(connection);
      }
      while (board.get(FINISHED) == 0
          && (System.nanoTime() < end
              || board.get(ACKNOWLEDGED) < LEAST_COMMITS
              || goesOn.call())) {
        connection.setAutoCommit(random.nextBoolean());
        Sql.update(connection, "update t set n = n + 1 where id = 1");
        if (!connection.getAutoCommit()) {
          connection.commit();
        }
        board.increment(ACKNOWLEDGED);
        // The next commit would sweep away a wrong entry before anyone had read it.
        long enough = board.get(READS) + random.nextInt(6 * readers);
        while (board.get(READS) < enough && board.get(FINISHED) == 0) {
          LockSupport.parkNanos(20_000);
        }
      }
    } finally {
      board.increment(FINISHED);
    }
  }

  /** Lets every reader interrupt the server in mid-commit, where unsound tokens give way. */
  private void starveServerThread(Connection connection) throws Exception {
    String thread =
        db.vendor() == Vendor.POSTGRES
            ? Sql.value(connection, "select pg_backend_pid()")
            : serverThreadOfMySql(Sql.value(connection, "select connection_id()"));
    Process chrt = new ProcessBuilder("chrt", "--idle", "--pid", "0", thread).start();
    assertThat(chrt.waitFor()).as("chrt's exit code").isZero();
  }

  private String serverThreadOfMySql(String connectionId) throws Exception {
    String query =
        db.vendor() == Vendor.MARIADB
            ? "select tid from information_schema.processlist where id = ?"
            : "select thread_os_id from performance_schema.threads where processlist_id = ?";
    return db.asAdmin().outsideRows(query, connectionId).get(0);
  }
}
