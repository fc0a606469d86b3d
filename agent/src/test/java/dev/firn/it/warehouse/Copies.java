package dev.firn.it.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Drives the warehouse from inside a child JVM. */
final class Copies {
  static final String CACHE = "firn.mode=cache";
  static final String AT_ANY_COST = "firn.cache.min-cost=0";
  static final String DIRECTORY = "firn.warehouse.dir=target/warehouse";

  static final String MADE = "firn_warehouse_copies_total";
  static final String JOBS = "firn_warehouse_jobs";
  static final String REFUSALS = "firn_warehouse_refusals_total";

  /** Ten rows; every query on them ends in {@code id <> ?}. */
  static final String[] SALES = {
    "create table sales (id int, region text, amount numeric(10, 2), secret int)",
    "insert into sales select n, 'r' || n % 2, n * 1.25, n from generate_series(1, 10) n"
  };

  static final String TOTAL = "select sum(amount) from sales where id <> ?";

  private static final AtomicInteger LAST = new AtomicInteger();

  private Copies() {}

  /** A negative number that no query has had yet, which keeps the result cache out. */
  static int fresh() {
    return LAST.decrementAndGet();
  }

  /** Runs a query whose one parameter is {@link #fresh}. */
  static List<String> ask(Connection connection, String query) throws SQLException {
    return Sql.rows(connection, query, fresh());
  }

  static void untilServed(Connection connection, String query) throws Exception {
    until("served", () -> ask(connection, query));
  }

  /** Repeats the task until that is its {@link #outcomeOf outcome}. */
  static void until(String outcome, Task task) throws Exception {
    String[] last = {""};
    try {
      Await.until(
          outcome,
          Duration.ofSeconds(60),
          () -> {
            last[0] = outcomeOf(task);
            return last[0].equals(outcome);
          });
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "; last saw " + last[0], e);
    }
  }

  /** {@code served}, the warehouse's reason, or else the cache's. */
  static String outcomeOf(Task task) throws Exception {
    Metrics added = Metrics.during(task, Metrics.QUERIES, REFUSALS);
    if (added.executions("tier=warehouse") > 0) {
      return "served";
    }
    Map<String, Long> refusals = added.by(REFUSALS, "reason");
    return String.join(" ", (refusals.isEmpty() ? added.reasons() : refusals).keySet());
  }

  /** Waits for the warehouse to serve the query, and compares its answer with the database's. */
  static void assertServed(Database db, Connection connection, String query) throws Exception {
    List<String> expected = db.outsideRows(query, fresh());
    until("served", () -> assertThat(ask(connection, query)).isEqualTo(expected));
  }

  static long gauge(String name, String... labels) throws IOException {
    return (long) Metrics.scrape(name).sum(name, labels);
  }

  /** A copy serves a moment before it is counted, and an earlier test's may still be under way. */
  static long made() throws Exception {
    awaitJobs();
    return gauge(MADE);
  }

  static void awaitJobs() throws Exception {
    Await.until("the warehouse's jobs", () -> gauge(JOBS) == 0);
  }
}
