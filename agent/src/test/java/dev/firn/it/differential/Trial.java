package dev.firn.it.differential;

import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One generated query.
 *
 * @param sortedBy the positions of the columns that its {@code ORDER BY} names
 * @param inUtc whether the session's time zone is UTC
 */
record Trial(String sql, List<Object> parameters, List<Integer> sortedBy, boolean inUtc) {
  /**
   * All that the application sees, but for the order of rows that sort alike.
   *
   * @param error the SQLSTATE, or empty
   */
  record Outcome(String error, List<String> columns, List<String> rows, List<String> order)
      implements Serializable {}

  Outcome run(Connection connection) {
    try (PreparedStatement statement = prepare(connection);
        ResultSet result = statement.executeQuery()) {
      return read(result);
    } catch (SQLException e) {
      return new Outcome(String.valueOf(e.getSQLState()), List.of(), List.of(), List.of());
    }
  }

  PreparedStatement prepare(Connection connection) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) instanceof Constants.Null nothing) {
        statement.setNull(i + 1, nothing.type());
      } else {
        statement.setObject(i + 1, parameters.get(i));
      }
    }
    return statement;
  }

  private Outcome read(ResultSet result) throws SQLException {
    ResultSetMetaData meta = result.getMetaData();
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(
          meta.getColumnLabel(i)
              + " "
              + meta.getColumnClassName(i)
              + " "
              + meta.getPrecision(i)
              + " "
              + meta.getScale(i));
    }
    List<String> rows = new ArrayList<>();
    List<String> order = new ArrayList<>();
    while (result.next()) {
      List<String> cells = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        String text = result.getString(i);
        cells.add(text == null ? "null" : Constants.quoted(text));
      }
      rows.add(cells.toString());
      for (int position : sortedBy) {
        order.add(
            result.getObject(position) instanceof BigDecimal number
                ? number.stripTrailingZeros().toString()
                : cells.get(position - 1));
      }
    }
    Collections.sort(rows);
    return new Outcome("", columns, rows, order);
  }
}
