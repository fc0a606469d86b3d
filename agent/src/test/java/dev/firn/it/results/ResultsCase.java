package dev.firn.it.results;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The cache as it is by default, with results kept. */
@UnderFirn({"firn.mode=cache", "firn.results.max-size=64MB", "firn.cache.max-size=64MB"})
abstract class ResultsCase extends CacheCase {
  static final String SCAN = "select * from table(result_scan(?))";

  /** Runs a query, and returns its id. */
  static String idOf(Connection connection, String query, Object... parameters)
      throws SQLException {
    Sql.rows(connection, query, parameters);
    return Sql.value(connection, "select last_query_id()");
  }

  /** Like {@link Sql#rows}, on a plain statement. */
  static List<String> plainRows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return Sql.rows(statement.executeQuery(query));
    }
  }

  static void isRefused(Connection connection, Object id, String message) {
    for (String query : List.of(SCAN, "describe result ?")) {
      assertThatThrownBy(() -> Sql.rows(connection, query, id))
          .isInstanceOf(SQLException.class)
          .hasFieldOrPropertyWithValue("SQLState", "55000")
          .hasMessageMatching("Firn: .*(" + message + ").*");
    }
  }
}
