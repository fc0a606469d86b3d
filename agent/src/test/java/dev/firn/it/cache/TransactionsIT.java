package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.Future;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.postgresql.xa.PGXADataSource;

class TransactionsIT extends CacheCase {
  @On
  void aWriteShowsWhenItIsCommittedByAnyMeans() throws Exception {
    writer.setAutoCommit(false);
    showsAt(writer::commit);
    showsAt(() -> writer.setAutoCommit(true));
    own("begin");
    showsAt(() -> own("commit"));
    if (!on(SQLITE)) {
      writer.setAutoCommit(false);
      showsAt(() -> own("COMMIT WORK"));
    }
  }

  @On(except = {POSTGRES, SQLITE})
  void ddlCommitsWhatCameBeforeIt() throws Exception {
    writer.setAutoCommit(false);
    showsAt(() -> own("create table x (n int)"));
    showsAt(() -> own("set autocommit = true"));
  }

  @On(POSTGRES)
  void aWriteShowsAfterPostgresOwnWaysToCommit() throws Exception {
    own("start transaction");
    showsAt(() -> own("commit and chain"));
    showsAt(() -> own("select 1; end; begin"));
    showsAt(() -> own("savepoint s", "update u set n = 2", "rollback to s", "end"));
    own("begin", "savepoint s");
    showsAt(() -> own("release s", "commit"));
    own("begin", BUMP, "prepare transaction '" + db.name() + "'");
    read(ALL).cached().follows(() -> Sql.run(db.connect(), "commit prepared '" + db.name() + "'"));
  }

  @On(POSTGRES)
  void aWriteShowsAfterAnXaCommit() throws Exception {
    PGXADataSource source = new PGXADataSource();
    source.setUrl(db.url());
    XAConnection xa = source.getXAConnection(db.user(), db.password());
    XAResource resource = xa.getXAResource();
    Connection branch = xa.getConnection();
    for (boolean onePhase : List.of(true, false)) {
      Xid xid = new Branch();
      resource.start(xid, XAResource.TMNOFLAGS);
      Sql.run(branch, BUMP);
      resource.end(xid, XAResource.TMSUCCESS);
      if (!onePhase) {
        resource.prepare(xid);
      }
      read(ALL).cached().follows(() -> resource.commit(xid, onePhase));
    }
    xa.close();
  }

  @On
  void anUncommittedRowIsSeenByItsWriterAlone() throws Exception {
    Read theirs = read(ALL).cached();
    Read mine = new Read(writer, ALL).cached();
    writer.setAutoCommit(false);
    mine.follows(() -> own(BUMP));
    Savepoint savepoint = writer.setSavepoint();
    mine.follows(() -> own(BUMP));
    theirs.isCurrent();
    mine.follows(() -> writer.rollback(savepoint));
    assertThat(mine.answer()).containsExactly("1|11", "2|21");
    mine.follows(writer::rollback);
    assertThat(theirs.answer()).containsExactly("1|10", "2|20");
  }

  @On(POSTGRES)
  void aWriteInsideAFunctionIsSeenByItsWriterAlone() throws Exception {
    own(
        "create function bumped() returns int language sql as '" + BUMP + "; select 1'",
        "create view v as select bumped()");
    Read mine = new Read(writer, ALL);
    for (String write :
        List.of("select bumped()", "select * from v", "select bumped() for update")) {
      mine.cached();
      writer.setAutoCommit(false);
      mine.follows(() -> own(write));
      read(ALL).isCurrent().follows(() -> writer.setAutoCommit(true));
    }
  }

  @On(except = SQLITE)
  void readCommittedHitsUntilItsFirstWrite() throws Exception {
    reader.setAutoCommit(false);
    Read all = read(ALL).cached().follows(() -> own(BUMP)).cached();
    Sql.run(reader, BUMP);
    all.bypasses("transaction_wrote");
    reader.commit();
    all.isCurrent().cached();
  }

  @On
  void aSnapshotNeitherTakesNorGivesAnswers() throws Exception {
    Read inside = read(ALL).cached();
    if (!on(SQLITE)) {
      reader.setTransactionIsolation(TRANSACTION_REPEATABLE_READ);
    }
    reader.setAutoCommit(false);
    keepsItsSnapshot(inside);
    inside.follows(reader::commit);
  }

  @On(POSTGRES)
  void aSnapshotCanBeAskedForInSql() throws Exception {
    for (String begin :
        List.of(
            "begin isolation level repeatable read",
            "begin; set transaction isolation level serializable",
            "begin; set local transaction_isolation = 'repeatable read'",
            "begin isolation level repeatable read; commit and chain",
            "set default_transaction_isolation = 'repeatable read'; commit; begin")) {
      Read inside = read(ALL).cached();
      Sql.run(reader, begin.split("; "));
      keepsItsSnapshot(inside);
      Sql.run(reader, "commit");
    }
  }

  @On(POSTGRES)
  void aSnapshotCanBeTheUsersDefault() throws Exception {
    own("alter user current_user set default_transaction_isolation = 'repeatable read'");
    read(ALL).cached();
    Connection connection = db.connect();
    Read inside = new Read(connection, ALL).repeated();
    connection.setAutoCommit(false);
    keepsItsSnapshot(inside);
  }

  @On(POSTGRES)
  void theIsolationLevelCanStillBeSetAfterAConnectionsFirstStatements() throws Exception {
    read(ALL).cached();
    Connection fresh = db.connect();
    fresh.setAutoCommit(false);
    Sql.run(fresh, "set local lock_timeout = 100", "set transaction isolation level serializable");
    assertThat(Sql.value(fresh, "show transaction_isolation")).isEqualTo("serializable");
  }

  @On(POSTGRES)
  void serializableStillRefusesWriteSkew() throws Exception {
    for (Connection connection : List.of(reader, writer)) {
      connection.setTransactionIsolation(TRANSACTION_SERIALIZABLE);
      Read total = new Read(connection, "select sum(n) from t").repeated();
      connection.setAutoCommit(false);
      total.answer();
    }
    Sql.run(reader, "insert into t values (3, -30)");
    Sql.run(writer, "insert into t values (4, -30)");
    reader.commit();
    assertThatThrownBy(writer::commit).hasMessageContaining("could not serialize");
  }

  @On(except = {POSTGRES, SQLITE})
  void aDirtyReadIsNotShared() throws Exception {
    Connection dirty = db.connect();
    dirty.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    writer.setAutoCommit(false);
    new Read(dirty, ALL).follows(() -> own(BUMP));
    assertThat(read(ALL).answer()).containsExactly("1|10", "2|20");
  }

  @On(POSTGRES)
  void aFailedTransactionRefusesCachedQueriesToo() throws Exception {
    reader.setAutoCommit(false);
    Read all = read(ALL).cached();
    all.follows(() -> read("select 1 / (n - n) from t").answer());
    assertThat(all.answer()).containsExactly("error 25P02");
    all.follows(reader::rollback).cached();
  }

  @On(POSTGRES)
  void aCommitThatFailsStillThrowsAndChangesNothing() throws Exception {
    own("create table once (n int unique initially deferred)");
    Read all = read(ALL).cached();
    writer.setAutoCommit(false);
    own(BUMP, "insert into once values (1), (1)");
    assertThatThrownBy(writer::commit)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("23505"));
    assertThat(all.answer()).containsExactly("1|10", "2|20");
  }

  @On
  void aResultReadSlowlyIsNotStoredOverALaterWrite() throws Exception {
    Read all = read(ALL).cached();
    own(BUMP);
    ResultSet slow = connect(db).prepareStatement(ALL).executeQuery();
    slow.next();
    own(BUMP);
    Sql.rows(slow);
    assertThat(all.answer()).containsExactly("1|12", "2|22");
  }

  @On(POSTGRES)
  void aQueryThatWaitedForALockIsStoredWithWhatItSaw() throws Exception {
    Read all = read(ALL).cached();
    own(BUMP, "begin", "lock table t");
    Future<List<String>> waiting = Threads.start(all::answer);
    Await.until(
        "a wait", () -> !db.outsideRows("select 1 from pg_locks where not granted").isEmpty());
    own("alter table t rename to x", "alter table u rename to t", "commit");
    assertThat(waiting.get()).containsExactly("1|1");
    all.isCurrent().cached().follows(() -> own(BUMP));
  }

  @On(POSTGRES)
  void anOpenTransactionDoesNotShareWhatARevokedGrantLetItRead() throws Exception {
    var guest = db.newUser();
    own("grant select on t to " + guest.user());
    Connection open = guest.connect();
    open.setAutoCommit(false);
    Read early = new Read(open, ALL).cached();
    own("revoke select on t from " + guest.user());
    early.repeated();
    assertThat(new Read(guest.connect(), ALL).answer()).containsExactly("error 42501");
  }

  @On(except = {H2, H2_SERVER, SQLITE})
  void aClosedConnectionsWriteNeverShows() throws Exception {
    writer.setAutoCommit(false);
    own(BUMP);
    new Read(writer, ALL).repeated();
    writer.close();
    assertThat(read(ALL).cached().answer()).containsExactly("1|10", "2|20");
  }

  @On(POSTGRES)
  void hitsDoNotMakeABusyTransactionLookIdle() throws Exception {
    Read all = read(ALL).cached();
    Sql.run(reader, "set idle_in_transaction_session_timeout = 1000", "begin");
    for (int i = 0; i < 60; i++) {
      assertThat(all.answer()).hasSize(2);
      Thread.sleep(20);
    }
    Sql.run(reader, "commit");
  }

  @On(POSTGRES)
  void norDoAnswersFromALowerTier() throws Exception {
    Sql.run(reader, "set idle_in_transaction_session_timeout = 1000", "begin");
    Metrics answers =
        Metrics.during(
            () -> {
              for (int i = 0; i < 60; i++) {
                assertThat(Sql.value(reader, "select count(*) from t -- " + i)).isEqualTo("2");
                Thread.sleep(20);
              }
            });
    Sql.run(reader, "commit");
    assertThat(answers.executions("tier=metadata")).isPositive();
  }

  @On(POSTGRES)
  void aCheckUnderALockSeesWhatItsLastHolderDid() throws Exception {
    for (String lock :
        List.of(
            "select pg_advisory_lock(1)",
            "begin; select pg_advisory_xact_lock(2)",
            "begin; select n from u for update",
            "begin; lock table u in share mode",
            "begin; update u set n = n")) {
      read(ALL).cached();
      db.outside(BUMP);
      Sql.run(reader, lock.split("; "));
      assertThat(read(ALL).answer()).as(lock).isEqualTo(db.outsideRows(ALL));
      Sql.run(reader, "rollback");
    }
  }

  /** Writes in the open transaction, lets a reader cache the old rows, and commits. */
  private void showsAt(Task commit) throws Exception {
    own(BUMP);
    read(ALL).isCurrent().follows(commit);
  }

  private void keepsItsSnapshot(Read inside) throws Exception {
    List<String> first = inside.answer();
    Read beside = new Read(connect(db), ALL).follows(() -> own(BUMP)).cached();
    assertThat(inside.repeated().answer()).as("inside the snapshot").isEqualTo(first);
    beside.isCurrent();
  }

  private static final class Branch implements Xid {
    @Override
    public int getFormatId() {
      return 1;
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return new byte[] {1};
    }

    @Override
    public byte[] getBranchQualifier() {
      return new byte[] {1};
    }
  }
}
