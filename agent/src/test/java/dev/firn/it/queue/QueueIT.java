package dev.firn.it.queue;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

@UnderFirn(
    value = {"firn.mode=cache", "firn.cache.min-cost=0", "firn.queue.limit=1"},
    libraries = "/byte-buddy/")
@SuppressWarnings("try") // A jam only needs to last.
class QueueIT {
  private static final String READ = "select n from t";
  private static final String WRITE = "update t set n = n + 1";

  private Database db;
  private Connection connection;

  @BeforeEach
  void createTables(Database fresh) throws Exception {
    db = fresh;
    Jam.createTables(db);
    connection = db.connect();
  }

  @AfterEach
  void nothingIsLeftInTheQueue() throws Exception {
    assertThat(Jam.gauge(db, "running")).isZero();
    assertThat(Jam.gauge(db, "waiting")).isZero();
    assertThat(Metrics.scrape().faults()).isEmpty();
  }

  @On(POSTGRES)
  void waitersRunInOrderOfArrivalWhileHitsAndHealthChecksPass() throws Exception {
    Metrics.untilHit(() -> Sql.rows(connection, READ));
    List<Future<Integer>> waiters = new ArrayList<>();
    try (Jam jam = Jam.of(db)) {
      for (int digit = 2; digit <= 5; digit++) {
        Connection own = db.connect();
        String append = "update t set n = n * 10 + " + digit;
        waiters.add(Jam.enqueue(db, () -> Sql.update(own, append)));
      }
      assertThat(Metrics.reasonOf(() -> Sql.rows(connection, READ))).isEqualTo("none");
      assertThat(Sql.value(connection, "select 1")).isEqualTo("1");
      assertThat(connection.isValid(5)).isTrue();
    }
    for (Future<Integer> waiter : waiters) {
      waiter.get();
    }
    assertThat(Sql.value(connection, READ)).isEqualTo("12345");
  }

  @On({POSTGRES, MYSQL, MARIADB})
  void aTransactionGoesOnAndQueuesAgainOnceItHasEnded() throws Exception {
    connection.setAutoCommit(false);
    Sql.update(connection, Jam.LOCK);
    Future<Integer> blockedByIt = Jam.occupy(db);
    Connection second = db.connect();

    assertNoWait(() -> Threads.start(() -> Sql.update(connection, WRITE)).get());
    assertNoWait(() -> Sql.update(connection, WRITE));
    assertNoWait(() -> Sql.rows(second, READ));
    connection.commit();
    blockedByIt.get();

    try (Jam jam = Jam.of(db)) {
      assertTimesOut(connection.createStatement());
    }
  }

  @On(POSTGRES)
  void theHolderOfASessionLockGoesOn() throws Exception {
    Sql.rows(connection, "select pg_advisory_lock(1)");
    Future<Integer> blockedByIt =
        Jam.occupy(db, db.connect(), "delete from t where pg_advisory_xact_lock(1) is null");

    assertNoWait(() -> Sql.rows(connection, READ));
    assertNoWait(() -> Sql.rows(db.connect(), READ));
    Sql.rows(connection, "select pg_advisory_unlock(1)");
    blockedByIt.get();
  }

  @On(POSTGRES)
  void aTransactionThatWaitsForAnotherThreadDoesNotDeadlock() throws Exception {
    Sql.run(connection, "begin", Jam.LOCK);
    Future<Integer> blockedByIt = Jam.occupy(db);
    Connection helpers = db.connect();

    assertThat(Jam.enqueue(db, () -> Sql.update(helpers, WRITE)).get()).isOne();
    Sql.run(connection, "commit");
    blockedByIt.get();
  }

  @On({POSTGRES, MARIADB})
  void aBatchThatTimesOutIsNeverSent() throws Exception {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    statement.addBatch(WRITE);
    try (Jam jam = Jam.of(db)) {
      Metrics counted =
          Metrics.during(
              () ->
                  assertThatThrownBy(statement::executeBatch)
                      .isInstanceOf(SQLTimeoutException.class));
      assertThat(counted.sum("firn_queue_timeouts_total")).isOne();
      assertThat(counted.sum("firn_queue_wait_seconds_total")).isGreaterThanOrEqualTo(1);
    }
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(Sql.value(connection, READ)).isEqualTo("1");
  }

  @On(POSTGRES)
  void aWaiterHonoursCancelInterruptAndClose() throws Exception {
    try (Jam jam = Jam.of(db)) {
      Statement statement = connection.createStatement();
      Future<?> cancelled = Jam.enqueue(db, () -> statement.executeUpdate(WRITE));
      statement.cancel();
      assertThatThrownBy(cancelled::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");

      AtomicReference<Thread> thread = new AtomicReference<>();
      Future<Boolean> stillInterrupted =
          Jam.enqueue(
              db,
              () -> {
                thread.set(Thread.currentThread());
                assertThatThrownBy(() -> statement.executeQuery(READ))
                    .hasMessageContaining("interrupted");
                return Thread.interrupted();
              });
      thread.get().interrupt();
      assertThat(stillInterrupted.get()).isTrue();

      Future<?> closed = Jam.enqueue(db, () -> statement.executeUpdate(WRITE));
      connection.close();
      assertThatThrownBy(closed::get).cause().isInstanceOf(SQLException.class);
    }
    assertThat(db.outsideRows(READ)).containsExactly("1");
  }

  @On(POSTGRES)
  void noTwoStatementsOverlapWhetherTheyFailOrNot() throws Exception {
    Task visitor =
        () -> {
          Connection own = db.connect();
          for (int i = 0; i < 25; i++) {
            String alone = "select pg_try_advisory_xact_lock(1), pg_sleep(0.002)";
            assertThat(Sql.value(own, alone)).startsWith("t|");
            assertThatThrownBy(() -> Sql.rows(own, "select n / 0 from t"))
                .hasMessageContaining("division by zero");
          }
        };
    Threads.run(Collections.nCopies(6, visitor));
  }

  @On({POSTGRES, MYSQL, MARIADB, H2, SQLITE})
  void transactionsThatFightOverARowAllFinish() throws Exception {
    Task visitor =
        () -> {
          Connection own = db.connect();
          own.setAutoCommit(false);
          for (int i = 0; i < 10; i++) {
            Sql.update(own, Jam.LOCK);
            Sql.update(own, WRITE);
            own.commit();
          }
        };
    Threads.run(Collections.nCopies(4, visitor));
    assertThat(Sql.value(connection, READ)).isEqualTo("41");
  }

  @On(POSTGRES)
  void anUnknownDriverQueuesButNotBehindItself() throws Exception {
    OddDriver driver = new OddDriver(1);
    driver.execute("select once from anywhere");
    Future<Boolean> occupant = Threads.start(() -> driver.execute(OddDriver.NESTS_AND_WAITS));
    Await.until("its nested statement", driver::hasNested);

    assertTimesOut(driver.connect().createStatement());
    driver.release();
    occupant.get();
  }

  private void assertTimesOut(Statement statement) throws SQLException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute(WRITE))
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContaining("its query time-out");
  }

  private static void assertNoWait(Task task) throws Exception {
    assertThat(Metrics.during(task).sum("firn_queue_wait_seconds_total")).isZero();
  }
}
