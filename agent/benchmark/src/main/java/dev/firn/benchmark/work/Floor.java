package dev.firn.benchmark.work;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;

/** The least that any cache must do: one look-up in Caffeine, and a walk over arrays of values. */
public record Floor(Query query) implements Workload {
  private record Key(String sql, long first, long last) {}

  @Override
  public Call on(Connection connection) {
    Cache<Key, Object[][]> cache = Caffeine.newBuilder().maximumSize(10_000).build();
    return (n, sink) -> {
      long[] values = query.parameters().ofCall(n);
      Key key = new Key(query.text(), values[0], values[1]);
      Object[][] rows = cache.getIfPresent(key);
      if (rows == null) {
        rows = read(connection, values);
        cache.put(key, rows);
      }
      for (Object[] row : rows) {
        for (Object value : row) {
          sink.take(value);
        }
      }
    };
  }

  private Object[][] read(Connection connection, long[] values) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    try (var statement = connection.prepareStatement(query.text())) {
      statement.setLong(1, values[0]);
      statement.setLong(2, values[1]);
      try (var row = statement.executeQuery()) {
        while (row.next()) {
          var added = row.getObject(4, LocalDateTime.class);
          rows.add(
              new Object[] {
                row.getLong(1), row.getString(2), row.getBigDecimal(3), added, row.getInt(5)
              });
        }
      }
    }
    return rows.toArray(Object[][]::new);
  }
}
