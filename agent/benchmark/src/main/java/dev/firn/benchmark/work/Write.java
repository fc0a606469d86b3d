package dev.firn.benchmark.work;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** An update of one row, in a table that no query reads. */
public enum Write implements Workload {
  AUTOCOMMIT("write, autocommit"),
  EXPLICIT_COMMIT("write, explicit commit");

  private final String caseName;

  Write(String caseName) {
    this.caseName = caseName;
  }

  public String caseName() {
    return caseName;
  }

  @Override
  public Call on(Connection connection) throws SQLException {
    connection.setAutoCommit(this == AUTOCOMMIT);
    PreparedStatement update =
        connection.prepareStatement("update counter set total = total + 1 where id = ?");
    return (n, sink) -> {
      update.setLong(1, n % Tables.COUNTERS + 1);
      sink.take(update.executeUpdate());
      if (this == EXPLICIT_COMMIT) {
        connection.commit();
      }
    };
  }
}
