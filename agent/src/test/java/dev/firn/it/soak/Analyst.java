package dev.firn.it.soak;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The part of the workload that uses plain JDBC. It runs in each JVM under the agent. */
final class Analyst {
  private static Connection connection;

  private Analyst() {}

  static List<String> ask(Database db, Question question) throws SQLException {
    return Sql.rows(connection(db), question.sql(), question.parameters().toArray());
  }

  static List<String> askAndScan(Database db, Question question) throws SQLException {
    ask(db, question);
    return Sql.rows(connection(db), "select * from table(result_scan(last_query_id()))");
  }

  static int columnsOfOrders(Database db) throws SQLException {
    ResultSet columns = connection(db).getMetaData().getColumns(null, null, "shop_order", null);
    return Sql.rows(columns).size();
  }

  private static Connection connection(Database db) throws SQLException {
    if (connection == null || connection.isClosed()) {
      connection = db.open();
    }
    return connection;
  }
}
