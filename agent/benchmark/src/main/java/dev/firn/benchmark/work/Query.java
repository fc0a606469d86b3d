package dev.firn.benchmark.work;

import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;

/** A query whose text is both SQL and HQL, the parameters of each call, and how to read a row. */
public record Query(String name, String text, Parameters parameters, Row row)
    implements Serializable {

  public interface Parameters extends Serializable {
    long[] ofCall(long n);
  }

  public interface Row extends Serializable {
    void read(ResultSet row, Sink sink) throws SQLException;
  }

  /** How many different results a case of hits goes round. */
  public static final int RANGES = 8;

  private static final AtomicInteger FRESH_QUERIES = new AtomicInteger();
  static final String ITEM = "select id, name, price, added, stock from ";

  /** Consecutive items. The calls go round this many different ranges. */
  public static Query items(int rows, int ranges) {
    return items("item", rows, ranges);
  }

  public static Query items(String table, int rows, int ranges) {
    return new Query(
        nameOf(rows),
        ITEM + table + " where id between ? and ? order by id",
        n -> new long[] {n % ranges + 1, n % ranges + rows},
        Query::readItem);
  }

  /**
   * Like {@link #items}, but no two calls have the same parameters. Each such query has a table
   * alias of its own, so that nothing Firn learnt from an earlier one applies to it.
   */
  public static Query freshItems(int rows) {
    int serial = FRESH_QUERIES.incrementAndGet();
    return new Query(
        nameOf(rows),
        ITEM + "item i" + serial + " where id between ? and ? and stock <> ? order by id",
        n -> {
          long first = n % (Tables.ITEMS - rows) + 1;
          return new long[] {first, first + rows - 1, Integer.MAX_VALUE - n};
        },
        Query::readItem);
  }

  /** Twenty rows that sum up this many sales. */
  static Query report(long sales) {
    return new Query(
        "report",
        "select region, count(*), count(distinct customer), sum(amount) from sale"
            + " where id <= ? group by region order by region",
        n -> new long[] {sales},
        (row, sink) -> {
          sink.take(row.getString(1));
          sink.take(row.getLong(2));
          sink.take(row.getLong(3));
          sink.take(row.getBigDecimal(4));
        });
  }

  /** The cheapest round trip that there is. */
  public static Query selectOne() {
    return new Query(
        "select 1", "select 1", n -> new long[0], (row, sink) -> sink.take(row.getInt(1)));
  }

  /** The same items, for a peer that cannot give a {@link LocalDateTime}. */
  public Query readingTimestamps() {
    return new Query(
        name,
        text,
        parameters,
        (item, sink) -> {
          sink.take(item.getLong(1));
          sink.take(item.getString(2));
          sink.take(item.getBigDecimal(3));
          sink.take(item.getTimestamp(4));
          sink.take(item.getInt(5));
        });
  }

  /** Returns the text of each call, built anew as an application would build it. */
  LongFunction<String> withLiterals() {
    String[] pieces = text.split("\\?", -1);
    return n -> {
      long[] values = parameters.ofCall(n);
      StringBuilder sql = new StringBuilder(text.length() + 32).append(pieces[0]);
      for (int i = 0; i < values.length; i++) {
        sql.append(values[i]).append(pieces[i + 1]);
      }
      return sql.toString();
    };
  }

  void execute(PreparedStatement statement, long n, Sink sink) throws SQLException {
    long[] values = parameters.ofCall(n);
    for (int i = 0; i < values.length; i++) {
      statement.setLong(i + 1, values[i]);
    }
    readAll(statement.executeQuery(), sink);
  }

  void readAll(ResultSet result, Sink sink) throws SQLException {
    try (result) {
      while (result.next()) {
        row.read(result, sink);
      }
    }
  }

  private static String nameOf(int rows) {
    return rows == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", rows);
  }

  private static void readItem(ResultSet row, Sink sink) throws SQLException {
    sink.take(row.getLong(1));
    sink.take(row.getString(2));
    sink.take(row.getBigDecimal(3));
    sink.take(row.getObject(4, LocalDateTime.class));
    sink.take(row.getInt(5));
  }
}
