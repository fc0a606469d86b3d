package dev.firn.benchmark.work;

import java.sql.Connection;
import java.sql.ResultSet;

/** Asks {@code DatabaseMetaData} for a table's columns, as a mapper does. */
public record Columns(String table) implements Workload {
  @Override
  public Call on(Connection connection) {
    return (n, sink) -> {
      try (ResultSet result = connection.getMetaData().getColumns(null, "public", table, "%")) {
        while (result.next()) {
          sink.take(result.getString("COLUMN_NAME"));
          sink.take(result.getInt("DATA_TYPE"));
        }
      }
    };
  }
}
