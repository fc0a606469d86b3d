package dev.firn.it.profile;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;

/** What an application may rely on, and a profiler could upset. Its transcript must not change. */
final class Habits {
  private final List<String> seen = new ArrayList<>();
  private final Connection connection;
  private final String table;

  private Habits(Connection connection, String table) {
    this.connection = connection;
    this.table = table;
  }

  /** Twice, since a shape's first execution is explained and its second is watched. */
  static List<String> of(Database db) throws SQLException {
    try (Connection connection = db.open()) {
      Habits habits = new Habits(connection, db.name());
      for (int i = 0; i < 2; i++) {
        habits.streams(db.vendor().isMySqlOrMariaDb());
        habits.transaction();
        if (db.vendor().isMySqlOrMariaDb()) {
          habits.leftovers();
        } else {
          habits.settingsAndSequences();
        }
      }
      return habits.seen;
    }
  }

  private void streams(boolean mySql) throws SQLException {
    try (PreparedStatement statement = prepare("select length(?) from %s where id = 1")) {
      statement.setBinaryStream(1, new ByteArrayInputStream(new byte[5]), 5);
      seen.addAll(Sql.rows(statement.executeQuery()));
    }
    connection.setAutoCommit(false);
    try (PreparedStatement statement = prepare("select id from %s where id < 9 order by id")) {
      boolean byRow = mySql && connection.getMetaData().getDriverName().startsWith("MySQL");
      statement.setFetchSize(byRow ? Integer.MIN_VALUE : 2);
      seen.addAll(Sql.rows(statement.executeQuery()));
    }
    connection.setAutoCommit(true);
  }

  private void transaction() throws SQLException {
    connection.setAutoCommit(false);
    Sql.update(connection, "delete from " + table + " where id > 5");
    Timestamp noon = Timestamp.valueOf("2020-01-01 12:00:00");
    read("select count(*) as uncommitted_rows from %s where now() > ? or word = ?", noon, null);
    Sql.update(connection, "delete from " + table + " where id > 4");
    read("select count(*) from %s");
    connection.rollback();
    connection.setAutoCommit(true);
    read("select max(id) from %s");
  }

  private void leftovers() throws SQLException {
    read("select id as paged from %s order by id limit 3 offset 20");
    read("select found_rows(), row_count(), @@warning_count, @@lock_wait_timeout");
    read("select sql_calc_found_rows id from %s order by id limit 1");
    read("select found_rows()");
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select word + 1 from " + table + " limit 1")) {
      seen.add(rows.next() + " " + statement.getWarnings().getMessage());
    }
    Sql.run(connection, "set @runs = 0");
    read("select max(id) from %s where id < (select @runs := @runs + 1 from %1$s limit 1)");
    read("select @runs");
  }

  private void settingsAndSequences() throws SQLException {
    Sql.run(connection, "create temporary sequence if not exists runs");
    read("select id as paged, nextval('runs') from %s where id = ? -- remark", 1);
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    read("select count(kind) from %s;");
    read("select current_setting('transaction_read_only'), current_setting('lock_timeout')");
    connection.setAutoCommit(true);
    connection.setReadOnly(false);
  }

  private void read(String sql, Object... values) throws SQLException {
    seen.addAll(Sql.rows(connection, sql.formatted(table), values));
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    return connection.prepareStatement(sql.formatted(table));
  }
}
