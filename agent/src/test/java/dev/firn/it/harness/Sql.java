package dev.firn.it.harness;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** JDBC in one line. */
public final class Sql {
  private Sql() {}

  /** Sends each text through a plain statement. */
  public static void run(Connection connection, String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Sends a prepared write, and returns how many rows it changed. */
  public static int update(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, parameters).executeUpdate();
    }
  }

  /** Sends a prepared query. Each row is its columns' text, as in {@code "1|Ada|null"}. */
  public static List<String> rows(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return rows(bind(statement, parameters).executeQuery());
    }
  }

  /** Reads the remaining rows, and closes the result. */
  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      int columns = result.getMetaData().getColumnCount();
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= columns; column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** The only row of a query. */
  public static String value(Connection connection, String sql, Object... parameters)
      throws SQLException {
    List<String> rows = rows(connection, sql, parameters);
    if (rows.size() != 1) {
      throw new AssertionError("Expected one row from " + sql + ", but got " + rows);
    }
    return rows.get(0);
  }

  public static PreparedStatement bind(PreparedStatement statement, Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
