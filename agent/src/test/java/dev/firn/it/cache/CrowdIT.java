package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Many threads miss on one key, while a lock holds the first one's query up. */
class CrowdIT extends CacheCase {
  private static final String JOIN = "select sum(t.n * u.n) from t, u";

  @On(POSTGRES)
  void oneDatabaseCallServesThemAll() throws Exception {
    List<Read> crowd = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      crowd.add(new Read(db.connect(), JOIN).repeated());
    }
    Future<List<String>> first = holdUpAFill();
    Metrics before = Metrics.scrape();
    var others = crowd.stream().map(read -> Threads.start(read::answer)).toList();
    awaitParked(crowd.size());
    db.outside("rollback");
    assertThat(first.get()).containsExactly("32");
    for (Future<List<String>> other : others) {
      assertThat(other.get()).containsExactly("32");
    }
    assertThat(Metrics.scrape().since(before).executions("tier=database")).isOne();
  }

  @On(POSTGRES)
  void aLatecomerIsNotGivenAnAnswerOlderThanItself() throws Exception {
    // Locks come before the snapshot, so only a query that takes long can be overtaken.
    String slow = "select max(n) from t, (select count(*) from generate_series(1, 1500000)) x";
    Read late = new Read(db.connect(), slow).cached();
    own(BUMP);
    Future<List<String>> first = Threads.start(read(slow)::answer);
    String running = "select 1 from pg_stat_activity where state = 'active' and query = ?";
    Await.until("the fill", () -> first.isDone() || !db.outsideRows(running, slow).isEmpty());
    db.outside(BUMP);
    assertThat(late.answer()).containsExactly("22");
    first.get();
    assertThat(late.answer()).containsExactly("22");
  }

  @On(POSTGRES)
  void aWaiterHonoursItsTimeOutAndCancel() throws Exception {
    PreparedStatement timed = db.connect().prepareStatement(JOIN);
    PreparedStatement cancelled = db.connect().prepareStatement(JOIN);
    Sql.rows(timed.executeQuery());
    Sql.rows(cancelled.executeQuery());
    Future<List<String>> first = holdUpAFill();
    timed.setQueryTimeout(1);
    Future<String> timeOut = Threads.start(() -> stateOfFailure(timed));
    Future<String> cancel = Threads.start(() -> stateOfFailure(cancelled));
    Await.until(
        "the cancel",
        Duration.ofSeconds(20),
        () -> {
          cancelled.cancel();
          return cancel.isDone();
        });
    assertThat(cancel.get()).isEqualTo("57014");
    assertThat(timeOut.get(20, SECONDS)).isEqualTo("57014");
    db.outside("rollback");
    assertThat(first.get()).containsExactly("32");
  }

  @On(POSTGRES)
  void aWaiterHonoursTheServersTimeOut() throws Exception {
    Connection impatient = db.connect();
    Sql.run(impatient, "set statement_timeout = 300");
    Read read = new Read(impatient, JOIN).repeated();
    Future<List<String>> first = holdUpAFill();
    assertThat(Threads.start(read::answer).get(20, SECONDS)).containsExactly("error 57014");
    db.outside("rollback");
    assertThat(first.get()).containsExactly("32");
  }

  @On(POSTGRES)
  void theHolderOfALockDoesNotWaitForItsOwnVictim() throws Exception {
    Read mine = new Read(writer, JOIN).cached();
    own(BUMP, "begin", "lock table t");
    Future<List<String>> victim = Threads.start(read(JOIN)::answer);
    awaitLockWait();
    assertThat(Threads.start(mine::answer).get(20, SECONDS)).containsExactly("32");
    own("commit");
    assertThat(victim.get()).containsExactly("32");
  }

  @On(POSTGRES)
  void aFailedFillFailsNobodyElse() throws Exception {
    Read patient = new Read(db.connect(), JOIN).repeated();
    Future<List<String>> first = holdUpAFill();
    Future<List<String>> second = Threads.start(patient::answer);
    awaitParked(1);
    db.outside("select pg_cancel_backend(pid) from pg_locks where not granted");
    assertThat(first.get()).containsExactly("error 57014");
    db.outside("rollback");
    assertThat(second.get()).containsExactly("32");
  }

  private Future<List<String>> holdUpAFill() throws Exception {
    Read join = read(JOIN).cached();
    own(BUMP);
    db.outside("begin", "lock table t");
    Future<List<String>> first = Threads.start(join::answer);
    awaitLockWait();
    return first;
  }

  private void awaitLockWait() throws Exception {
    Await.until(
        "a wait", () -> !db.outsideRows("select 1 from pg_locks where not granted").isEmpty());
  }

  private static void awaitParked(int threads) throws Exception {
    Await.until(
        "threads to wait for the fill",
        Duration.ofSeconds(20),
        () ->
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("test-thread"))
                    .filter(thread -> thread.getState().name().endsWith("WAITING"))
                    .count()
                >= threads);
  }

  private static String stateOfFailure(PreparedStatement statement) {
    try {
      return "answered " + Sql.rows(statement.executeQuery());
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }
}
