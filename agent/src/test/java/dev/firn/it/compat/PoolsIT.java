package dev.firn.it.compat;

import static dev.firn.it.compat.Counter.BUMP;
import static dev.firn.it.compat.Counter.READ;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Read;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** One suite for every pool and wrapper. */
class PoolsIT extends LibraryCase {
  private interface Check {
    void run(DataSource source) throws Exception;
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void readsHitAndEachExecutionCountsOnce() {
    onEachPool(source -> Counter.check(db, source));
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void aReusedStatementAnswersForItsLatestParametersAndOptions() {
    String sql = "select n from counter where id >= ? order by id";
    onEachPool(
        source ->
            Metrics.untilHit(
                () -> {
                  assertThat(rows(source, sql, 1, 0)).containsExactly("1", "200");
                  assertThat(rows(source, sql, 2, 0)).containsExactly("200");
                  assertThat(rows(source, sql, 1, 1)).containsExactly("1");
                }));
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void aRolledBackWriteReachesNoLaterBorrower() {
    onEachPool(
        source -> {
          try (Connection connection = source.getConnection()) {
            Counter.hitsWith(() -> Counter.read(connection), 1);
            connection.setAutoCommit(false);
            Sql.update(connection, BUMP, 1);
            assertThat(new Read(connection, READ, 1).repeated().answer()).containsExactly("2");
            connection.rollback();
            connection.setAutoCommit(true);
          }
          try (Connection connection = source.getConnection()) {
            Counter.hitsWith(() -> Counter.read(connection), 1);
          }
        });
  }

  /** Some pools reset the schema and some do not. */
  @On(POSTGRES)
  void theNextBorrowerReadsTheSchemaThatThePoolLeft() throws Exception {
    db.outside("create schema tenant", "create table tenant.counter as select 1 as id, 7 as n");
    onEachPool(
        source -> {
          try (Connection connection = source.getConnection()) {
            Counter.hitsWith(() -> Counter.read(connection), 1);
            connection.setSchema("tenant");
            Counter.hitsWith(() -> Counter.read(connection), 7);
          }
          try (Connection connection = source.getConnection()) {
            new Read(connection, READ, 1).isCurrent().cached().isCurrent();
          }
        });
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void aHitBelongsToItsStatementAndConnectionAsTheDriversResultDoes() {
    onEachPool(
        source -> {
          try (Connection connection = source.getConnection()) {
            List<Object> live = relations(connection, Read.NO_CACHE + READ);
            Metrics.untilHit(() -> assertThat(relations(connection, READ)).isEqualTo(live));
          }
        });
  }

  private static List<Object> relations(Connection connection, String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    ResultSet result = Sql.bind(statement, 1).executeQuery();
    List<Object> whileOpen =
        List.of(
            result.getClass(),
            result.unwrap(ResultSet.class).getClass(),
            result.getStatement() == statement,
            result.getStatement().getConnection() == connection);
    statement.close();
    return List.of(whileOpen, result.isClosed(), connection.isClosed());
  }

  private static List<String> rows(DataSource source, String sql, int first, int maxRows)
      throws SQLException {
    try (Connection connection = source.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setMaxRows(maxRows);
      return Sql.rows(Sql.bind(statement, first).executeQuery());
    }
  }

  private void onEachPool(Check check) {
    for (Pool.Kind kind : Pool.Kind.values()) {
      try (Pool pool = kind.open(db)) {
        check.run(pool.source());
      } catch (Exception | AssertionError e) {
        throw new AssertionError(kind + ": " + e, e);
      }
    }
  }
}
