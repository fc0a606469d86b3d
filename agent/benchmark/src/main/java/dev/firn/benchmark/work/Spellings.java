package dev.firn.benchmark.work;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;

/** Asks for some aggregates of a table, under a label that no earlier call in this JVM has had. */
public record Spellings(String aggregates, String table) implements Workload {
  private static final AtomicLong LABELS = new AtomicLong();

  @Override
  public Call on(Connection connection) throws SQLException {
    Statement statement = connection.createStatement();
    return (n, sink) -> {
      String sql = "select " + aggregates + " as n" + LABELS.incrementAndGet() + " from " + table;
      try (ResultSet result = statement.executeQuery(sql)) {
        result.next();
        for (int column = result.getMetaData().getColumnCount(); column > 0; column--) {
          sink.take(result.getObject(column));
        }
      }
    };
  }
}
