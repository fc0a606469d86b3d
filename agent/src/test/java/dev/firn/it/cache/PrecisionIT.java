package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UpdateCounter;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;

/** A write ends only the entries that depend on it. The user has no privilege beyond its tables. */
class PrecisionIT extends CacheCase {
  private static final String OTHER = "update u set n = n + 1";

  private Read big;

  /** Too many rows for a checksum, so only attribution can keep this table's entries alive. */
  @BeforeEach
  void createBigTable() throws SQLException {
    own("create table big as select generate_series(1, 20000) as n", "analyze big");
    big = read("select max(n) from big");
  }

  @On(POSTGRES)
  void ownWritesToOtherTables() throws Exception {
    own("create table numbered (id serial, at timestamptz default now(), n int)");
    PreparedStatement prepared = writer.prepareStatement("insert into numbered (n) values (?)");
    prepared.setInt(1, 1);
    List<Task> writes =
        List.of(
            () -> own(OTHER),
            () -> own("insert into t select max(n), 0 from big"),
            () -> Sql.rows(writer, OTHER + " returning n"),
            prepared::executeUpdate,
            () -> {
              prepared.addBatch();
              prepared.addBatch();
              inTransaction(prepared::executeBatch);
            },
            () -> writer.prepareStatement(OTHER, Statement.RETURN_GENERATED_KEYS).executeUpdate(),
            () -> own("begin", OTHER, BUMP, "commit"),
            () -> inTransaction(() -> own(OTHER, BUMP)),
            () -> inTransaction(() -> own(OTHER, "savepoint s", BUMP, "rollback to s")),
            () -> inTransaction(() -> own("select n from t for update", BUMP)));
    for (Task write : writes) {
      big.cached();
      write.run();
      assertThat(big.reason()).as("after write %d", writes.indexOf(write)).isEqualTo(Read.HIT);
    }
  }

  @On(POSTGRES)
  void writesThatCameToNothing() throws Exception {
    String write = "update big set n = 0 where n = 1";
    big.survives(() -> own("begin", write, "rollback"));
    big.survives(() -> own("update big set n = 0 where n < 0", "delete from big where n < 0"));
    big.survives(() -> inTransaction(() -> own("delete from big where n < 0", OTHER)));
    big.survives(() -> assertThatThrownBy(() -> own("insert into t values (7, 7), (1, 1)")));
    big.survives(() -> db.outside("begin", write, "rollback"));
    writer.setAutoCommit(false);
    big.survives(() -> own(write)).survives(writer::rollback);
  }

  @On(POSTGRES)
  void viewsPartitionsAndCascadesReachNoFurtherThanTheyMust() throws Exception {
    own(
        "create view v as select max(n) from big",
        "create view writable as select * from u",
        "create table p (k int, n int) partition by list (k)",
        "create table p1 partition of p for values in (1)",
        "create table p2 partition of p for values in (2)",
        "insert into p select 1, n from big",
        "create table child (t int references t on delete cascade)",
        "insert into child select 1 from big");
    read("select * from v").survives(() -> own(OTHER, "update writable set n = 0"));
    read("select max(n) from p1").survives(() -> own("insert into p2 values (2, 1)"));
    read("select count(*) from child").survives(() -> own("insert into t values (3, 3)"));
    big.survives(() -> own("insert into p values (1, 1)", "delete from t where id = 1"));
  }

  @On(POSTGRES)
  void aTriggerReachesNoFurtherThanItsBody() throws Exception {
    own(UpdateCounter.ddl(POSTGRES, "u"));
    big.survives(() -> own(BUMP));
    big.survives(() -> own(OTHER));
  }

  @On(POSTGRES)
  void smallTablesAreRevalidatedAfterOutsideWrites() throws Exception {
    Read small = read(ALL).cached();
    // The first doubt may be what teaches Firn to take checksums.
    db.outside(OTHER);
    small.survives(() -> db.outside(OTHER)).survives(() -> db.outside("delete from big"));
    for (String write :
        List.of(
            BUMP,
            "delete from t where id = 2",
            "delete from t; insert into t values (1, 5)",
            "truncate t; insert into t values (1, 6)",
            "alter table t alter n type numeric(5, 1)",
            "alter table t rename n to m; alter table t add n int")) {
      small.survives(() -> db.outside(OTHER)).follows(() -> db.outside(write));
    }
  }

  @On(POSTGRES)
  void hitsGoOnBesideABusyWriter() throws Exception {
    big.cached();
    AtomicBoolean reading = new AtomicBoolean(true);
    AtomicInteger writes = new AtomicInteger();
    Future<?> writing =
        Threads.start(
            () -> {
              while (reading.get()) {
                writes.addAndGet(Sql.update(writer, OTHER));
                LockSupport.parkNanos(3_000_000);
              }
              return null;
            });
    Metrics busy =
        Metrics.during(
            () -> {
              for (int i = 0; (i < 3000 || writes.get() < 30) && !writing.isDone(); i++) {
                assertThat(big.answer()).containsExactly("20000");
              }
              reading.set(false);
              writing.get();
            });
    long reads = busy.executions() - writes.get();
    assertThat(busy.hits())
        .as("hits among %s", busy.reasons())
        .isGreaterThanOrEqualTo(reads * 19 / 20);
  }

  private void inTransaction(Task work) throws Exception {
    writer.setAutoCommit(false);
    work.run();
    writer.commit();
    writer.setAutoCommit(true);
  }
}
