package dev.firn.benchmark.work;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The data that the workloads run on. */
public final class Tables {
  public static final int ITEMS = 50_000;
  public static final int FEW_ITEMS = 500;
  static final int COUNTERS = 1_000;

  private static final int SALES = 2_000_000;
  private static final double REPORT_NANOS = 250e6;

  private static final String ITEM_TABLE =
      """
      create table %s (id bigint primary key, name varchar(40) not null,
        price numeric(10, 2) not null, added timestamp not null, stock int not null)""";

  private Tables() {}

  /** Creates {@code item}, {@code few_items} and {@code counter}, on PostgreSQL or H2. */
  public static Database fill(Database database) throws SQLException {
    try (Connection connection = database.open()) {
      createItems(connection, "item", ITEMS);
      createItems(connection, "few_items", FEW_ITEMS);
      Sql.run(
          connection,
          "create table counter (id bigint primary key, total bigint not null)",
          "insert into counter select n, 0 from " + series(COUNTERS),
          database.vendor().isH2() ? "analyze" : "vacuum analyze item, few_items, counter");
    }
    return database;
  }

  /** Creates a {@code few_items} alone, in SQL that every database takes. */
  public static Database fillWithFewItems(Database database) throws SQLException {
    String rows =
        IntStream.rangeClosed(1, FEW_ITEMS)
            .mapToObj(
                "(%1$d, 'Item number %1$d', %1$d.25, '2024-01-01 00:00:00.000', %1$d)"::formatted)
            .collect(Collectors.joining(", "));
    try (Connection connection = database.open()) {
      Sql.run(
          connection, ITEM_TABLE.formatted("few_items"), "insert into few_items values " + rows);
    }
    return database;
  }

  /** Creates {@code sale} on PostgreSQL, and sizes the report to take this machine 250 ms. */
  public static Query createReport(Database database) throws SQLException {
    try (Connection connection = database.open()) {
      Sql.run(
          connection,
          "create table sale (id bigint, region text, customer bigint, amount numeric(10, 2))",
          "insert into sale select n, 'Region ' || n % 20, n::bigint * 7919 % 50021, n % 9973 / 100.0"
              + (" from " + series(SALES)),
          "vacuum analyze sale");
      long sales = SALES / 8;
      for (int attempt = 0; attempt < 4; attempt++) {
        double scale = REPORT_NANOS / fastestNanos(connection, Query.report(sales));
        sales = Math.min(SALES, Math.round(sales * scale));
      }
      return Query.report(sales);
    }
  }

  private static long fastestNanos(Connection connection, Query query) throws SQLException {
    long fastest = Long.MAX_VALUE;
    for (int run = 0; run < 2; run++) {
      long start = System.nanoTime();
      Style.LITERALS.overJdbc(query).on(connection).make(0, Sink.discarding());
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    return fastest;
  }

  private static void createItems(Connection connection, String table, int rows)
      throws SQLException {
    Sql.run(
        connection,
        ITEM_TABLE.formatted(table),
        """
        insert into %s select n, 'Item number ' || n, mod(n * 37, 9973) / 100.0,
          timestamp '2024-01-01 00:00:00' + n * interval '61' second, mod(n, 1000) from %s"""
            .formatted(table, series(rows)));
  }

  private static String series(int last) {
    return "generate_series(1, " + last + ") as series(n)";
  }
}
