package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;

/** The SQL that Firn sends on the application's connection leaves no trace there. */
class UnnoticedIT extends CacheCase {
  /** Firn follows commits only once it has a result to protect. */
  @BeforeEach
  void cacheSomething() throws Exception {
    read(ALL).cached();
  }

  @On(POSTGRES)
  void theDriverStillRecoversFromAColumnAddedElsewhere() throws Exception {
    PreparedStatement keys = writer.prepareStatement(BUMP, Statement.RETURN_GENERATED_KEYS);
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 8; i++) {
        assertThat(keys.executeUpdate()).isEqualTo(2);
        assertThat(Sql.rows(writer, BUMP + " returning *")).hasSize(2);
        assertThat(Sql.rows(writer, "with w as (" + BUMP + " returning *) table w")).hasSize(2);
        assertThat(Sql.rows(writer, "select * from t")).hasSize(2);
      }
      db.outside("alter table t add column m" + round + " int");
    }
  }

  @On(POSTGRES)
  void aWriteInAutocommitKeepsItsErrorsAndNotices() throws Exception {
    own(
        "create table once (n int unique initially deferred)",
        "create function tell() returns trigger language plpgsql"
            + " as $$ begin raise notice 'told'; return null; end $$",
        "create constraint trigger tell after update on u initially deferred"
            + " for each row execute function tell()");
    read(ALL).cached();
    Read twice = new Read(writer, "insert into once values (1), (1) returning n");
    assertThat(twice.repeated().answer()).containsExactly("error 23505");
    Statement update = writer.createStatement();
    assertThat(update.executeUpdate("update u set n = 2")).isOne();
    assertThat((Throwable) update.getWarnings()).hasMessageContaining("told");
    assertThat(db.outsideRows("select n from u")).containsExactly("2");
  }

  @On(POSTGRES)
  void aWriteThatWaitsAtItsCommitStillTimesOut() throws Exception {
    own("create table once (n int unique initially deferred)");
    read(ALL).cached();
    db.outside("begin", "insert into once values (1)");
    Statement insert = writer.createStatement();
    insert.setQueryTimeout(1);
    Future<Integer> waiting =
        Threads.start(() -> insert.executeUpdate("insert into once values (1)"));
    assertThatThrownBy(() -> waiting.get(20, SECONDS)).hasMessageContaining("canceling statement");
  }

  @On(POSTGRES)
  void aTransactionOutlivesTheLossOfFirnsPreparedStatements() throws Exception {
    own("create function forget() returns void language plpgsql as 'begin deallocate all; end'");
    for (String loss :
        List.of("deallocate all", "do 'begin deallocate all; end'", "select forget()")) {
      for (boolean inTransaction : new boolean[] {false, true}) {
        // The driver's own commit is a prepared statement too.
        Connection connection = connect(db);
        Task query = () -> Sql.run(connection, ALL);
        Sql.run(connection, "begin");
        Metrics.untilHit(query);
        Sql.run(connection, inTransaction ? "select 1" : "commit", loss, "begin");
        query.run();
        Sql.run(connection, BUMP, "commit", "begin");
        Metrics.untilHit(query);
        Sql.run(connection, "commit");
      }
    }
  }

  /** The driver adds up the bytes of all the rows that a connection ever receives. */
  @On(POSTGRES)
  void theDriversLimitOnRowsIsSpentByTheApplicationAlone() throws Exception {
    String sixtyBytes = "select repeat('x', 60) from u";
    read(sixtyBytes).cached();
    Connection limited = db.withOption("maxResultBuffer=100").connect();
    for (boolean autoCommit : new boolean[] {true, false}) {
      limited.setAutoCommit(autoCommit);
      for (int i = 0; i < 20; i++) {
        Sql.update(limited, "update t set n = 1");
      }
    }
    limited.commit();
    assertThat(Metrics.reasonOf(() -> Sql.rows(limited, sixtyBytes)))
        .isEqualTo("unsupported_driver");
    assertThat(Sql.value(limited, "select repeat('x', 40) from u")).hasSize(40);
  }

  @On(POSTGRES)
  void aTransactionKeepsItsSettingsAndGainsNoLocks() throws Exception {
    String settings = "select name, setting from pg_settings order by 1";
    Sql.run(reader, "begin", "set local lock_timeout = 5000", "savepoint firn_own_query");
    List<String> before = Sql.rows(reader, settings);
    read("select n from u").cached().follows(() -> db.outside("update u set n = 2"));
    read(ALL).cached();
    assertThat(Sql.rows(reader, settings)).isEqualTo(before);
    db.outside("begin", "lock table t nowait", "rollback");
    Sql.run(reader, "release firn_own_query", "commit");
  }

  @On(POSTGRES)
  void aStreamGoesOnAroundOtherQueries() throws Exception {
    reader.setAutoCommit(false);
    Statement export = reader.createStatement();
    export.setFetchSize(2);
    ResultSet stream = export.executeQuery("select g from u, generate_series(1, 6) g");
    for (int row = 1; row <= 6; row++) {
      assertThat(stream.next()).isTrue();
      assertThat(stream.getInt(1)).isEqualTo(row);
      read(ALL).follows(() -> db.outside(BUMP, "create view v" + stream.getRow() + " as table t"));
    }
  }

  @On(POSTGRES)
  void aRoleThatMayNotProbeStillGetsItsAnswers() throws Exception {
    var guest = db.newUser();
    own("grant all on t to " + guest.user());
    db.asAdmin()
        .outside(
            "revoke execute on function pg_current_snapshot, pg_current_xact_id,"
                + " pg_current_xact_id_if_assigned from public",
            "grant execute on all functions in schema pg_catalog to " + db.user());
    var connection = guest.connect();
    Sql.run(connection, "begin");
    new Read(connection, ALL).bypasses("unsupported_driver", "transaction_wrote");
    read(ALL).cached().follows(() -> Sql.run(connection, BUMP, "commit"));
  }

  @On(POSTGRES)
  void aLockedCatalogThatOnlyFirnReadsHoldsNoQueryUp() throws Exception {
    read(ALL).cached();
    read("select n from u").cached();
    db.asAdmin().outside("begin", "lock table pg_language");
    try {
      assertThat(Threads.start(read("select id from u")::answer).get(20, SECONDS))
          .containsExactly("1");
    } finally {
      db.asAdmin().outside("rollback");
    }
  }

  @On(POSTGRES)
  void aTableLockedByAMigrationIsNoFault() throws Exception {
    own("create view v as select n from t");
    db.outside("begin", "lock table v");
    Sql.run(reader, "set lock_timeout = 50");
    assertThat(read("select n from v").answer()).containsExactly("error 55P03");
    db.outside("rollback");
    read("select n from v").cached();
  }
}
