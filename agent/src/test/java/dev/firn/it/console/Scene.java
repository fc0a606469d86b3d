package dev.firn.it.console;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import java.sql.Connection;
import java.sql.SQLException;

/** An application with something for every view, whose names would steer a page or a terminal. */
record Scene(Jvm jvm, Database db) implements AutoCloseable {
  /** In the rows, the literals, the bind values and the server's error message. */
  static final String SECRET = "s3cr3t";

  static final String MARKUP = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
  static final String CONTROLS = "\033]0;title\007\033[2J\u009b1m\u202e注文";
  static final String HOSTILE =
      "select n as \"%s\" from item as \"%s\"".formatted(CONTROLS, MARKUP);
  static final String REPORT = "select count(*) from item where note <> '" + SECRET + "'";

  static Scene start() throws Exception {
    Database db = Vendor.POSTGRES.newDatabase();
    db.outside(
        "create table item (n int primary key, note text)",
        "insert into item select n, '" + SECRET + "' from generate_series(1, 60) n");
    Jvm jvm = Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0").start();
    jvm.run(() -> play(db));
    return new Scene(jvm, db);
  }

  private static void play(Database db) throws Exception {
    Thread.currentThread().setName(MARKUP + CONTROLS);
    try (Connection connection = db.open()) {
      Metrics.untilHit(() -> Sql.rows(connection, REPORT));
      Sql.update(connection, "update item set note = ? where n = 1", SECRET + "!");
      Metrics.untilHit(() -> Sql.rows(connection, REPORT));
      for (int i = 0; i < 10; i++) {
        Sql.rows(connection, REPORT);
      }
      Sql.rows(connection, "select min(n), max(n) from item");
      Sql.rows(connection, "select max(n) as top from item");
      Sql.rows(connection, "select max(n) as top from item");
      Sql.rows(connection, HOSTILE);
      Sql.rows(connection, "select pg_sleep(0.5)");
      assertThatThrownBy(() -> Sql.rows(connection, "select note::int from item"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining(SECRET);
      for (int request = 0; request < 3; request++) {
        for (String n : Sql.rows(connection, "select n from item")) {
          Sql.rows(connection, "select note from item where n = ?", Integer.valueOf(n));
        }
      }
    }
  }

  /** Keeps a statement running until the result is closed. */
  AutoCloseable holdUpAStatement() throws Exception {
    Connection holder = db.open();
    Sql.run(holder, "select pg_advisory_lock(1)");
    Database target = db;
    jvm.run(() -> new Thread(() -> waitForLock(target), MARKUP).start());
    String waiters = "select 1 from pg_locks where locktype = 'advisory' and not granted";
    Await.until("it to wait", () -> !Sql.rows(holder, waiters).isEmpty());
    return holder;
  }

  private static void waitForLock(Database db) {
    try (Connection connection = db.open()) {
      Sql.run(connection, "select pg_advisory_lock(1)");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  String address(String path) {
    return "http://127.0.0.1:" + jvm.port() + path;
  }

  @Override
  public void close() throws Exception {
    jvm.close();
  }
}
