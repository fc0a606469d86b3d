package dev.firn.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** One row that a library reads and increases, and what must hold however it does so. */
final class Counter {
  static final String CACHE = "firn.mode=cache";
  static final String ALL_QUERIES = "firn.cache.min-cost=0";
  static final String READ = "select n from counter where id = ?";
  static final String BUMP = "update counter set n = n + 1 where id = ?";

  private Counter() {}

  static void create(Database db) throws Exception {
    db.outside(
        "create table counter (id int primary key, n int)",
        "insert into counter values (1, 1), (2, 200)");
  }

  static int read(Connection connection) throws SQLException {
    return Integer.parseInt(Sql.value(connection, READ, 1));
  }

  static void check(Database db, Connection connection) throws Exception {
    check(db, () -> read(connection), () -> Sql.update(connection, BUMP, 1));
  }

  static void check(Database db, DataSource source) throws Exception {
    check(
        db,
        () -> {
          try (Connection connection = source.getConnection()) {
            return read(connection);
          }
        },
        () -> {
          try (Connection connection = source.getConnection()) {
            Sql.update(connection, BUMP, 1);
          }
        });
  }

  /** The read and the write are one statement each. Reads must hit, and follow every write. */
  static void check(Database db, Task.Returning<Integer> read, Task bump) throws Exception {
    Metrics before = Metrics.scrape();
    int start = Integer.parseInt(db.outsideRows("select n from counter where id = 1").get(0));
    hitsWith(read, start);
    assertThat(Metrics.during(bump).executions()).as("executions of a write").isOne();
    hitsWith(read, start + 1);
    db.outside("update counter set n = n + 1 where id = 1");
    hitsWith(read, start + 2);
    assertThat(Metrics.scrape().since(before).faults()).isEmpty();
  }

  static void hitsWith(Task.Returning<Integer> read, int expected) throws Exception {
    Task checked = () -> assertThat(read.call()).isEqualTo(expected);
    Metrics.untilHit(checked);
    // After a rollback on MySQL, the server's purge can end the result once more.
    Await.until("one execution that hits", () -> Metrics.reasonOf(checked).equals("none"));
  }
}
