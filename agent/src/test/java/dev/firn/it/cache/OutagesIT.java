package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Through restarts, crashes, standbys and failovers no answer is stale, and hits resume. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0"})
class OutagesIT {
  private static final String VALUE = "select n from t";

  // These live in the test JVM, and are touched only through Outside.
  private static Postgres primary;
  private static Postgres standby;

  private Database db;

  @BeforeAll
  static void startServer() throws Exception {
    Outside.run(() -> primary = Postgres.start());
  }

  @AfterAll
  static void stopServers() throws Exception {
    Outside.run(() -> primary.close());
  }

  @BeforeEach
  void createTable() throws Exception {
    db = Outside.call(() -> primary.newDatabase());
    db.outside("create table t as select 1 as n");
  }

  @Test
  void restart() throws Exception {
    Read before = new Read(db.connect(), VALUE).cached();
    Outside.run(() -> primary.restart());
    assertThat(before.answer().get(0)).as("a dead connection's answer").startsWith("error");
    db.outside("update t set n = 2");
    resumes(db, "2").follows(() -> db.outside("update t set n = 3")).cached();
  }

  @Test
  void aCrashThatLosesCommitsAndReusesTheirIds() throws Exception {
    db.outside("create unlogged table scratch as select 1 as n");
    db.asAdmin().outside("checkpoint");
    Connection connection = db.connect();
    Sql.run(connection, "set synchronous_commit = off", "update t set n = 2");
    new Read(connection, VALUE).cached();
    new Read(connection, "select n from scratch").cached();
    Outside.run(() -> primary.crash());
    // Recovery empties an unlogged table without a transaction.
    assertThat(new Read(db.connect(), "select n from scratch").answer()).isEmpty();
    db.outside("update t set n = 3");
    resumes(db, "3");
  }

  @Test
  void aReloadedConfiguration() throws Exception {
    Connection connection = db.connect();
    Read quoted = new Read(connection, "select quote_ident('a') from t").repeated();
    Database admin = db.asAdmin();
    for (String value : List.of("on", "off", "on", "off")) {
      admin.outside("alter system set quote_all_identifiers = " + value, "select pg_reload_conf()");
      Await.until(
          "the reload", () -> Sql.value(connection, "show quote_all_identifiers").equals(value));
      quoted.isCurrent().cached();
    }
  }

  @Test
  void aStandbyThatLagsAndIsThenPromoted() throws Exception {
    Outside.run(() -> standby = primary.startStandby());
    try {
      int standbyPort = Outside.call(() -> standby.port());
      Database copy = db.onPort(standbyPort);
      Database either =
          db.at(db.url().replaceFirst("(:\\d+)/", "$1,127.0.0.1:" + standbyPort + "/"));
      Connection writer = either.connect();
      Read onPrimary = new Read(writer, VALUE).cached();
      Read onStandby = resumes(copy, "1");
      for (int n = 2; n < 12; n++) {
        Sql.update(writer, "update t set n = ?", n);
        onStandby.repeated();
        Outside.run(() -> standby.catchUpWith(primary));
        assertThat(onStandby.answer()).containsExactly(String.valueOf(n));
      }

      copy.asAdmin().outside("select pg_wal_replay_pause()");
      Await.until(
          "a pause",
          () -> copy.outsideRows("select pg_get_wal_replay_pause_state()").contains("paused"));
      onPrimary.follows(() -> Sql.run(writer, "update t set n = 20")).cached();
      assertThat(onStandby.cached().answer()).containsExactly("11");
      onPrimary.isCurrent();

      Outside.run(() -> standby.promote());
      // The two servers now give the same transaction id to different writes.
      db.outside("update t set n = 30");
      copy.outside("update t set n = 40");
      assertThat(onPrimary.cached().answer()).containsExactly("30");
      assertThat(onStandby.answer()).containsExactly("40");
      onStandby.cached();

      Outside.run(() -> primary.close());
      resumes(either, "40").follows(() -> copy.outside("update t set n = 50")).cached();
    } finally {
      Outside.run(
          () -> {
            standby.close();
            primary.close();
            primary.boot();
          });
    }
  }

  private static Read resumes(Database database, String expected) throws Exception {
    Read read = new Read(database.connect(), VALUE);
    assertThat(read.answer()).containsExactly(expected);
    assertThat(read.cached().answer()).containsExactly(expected);
    return read;
  }
}
