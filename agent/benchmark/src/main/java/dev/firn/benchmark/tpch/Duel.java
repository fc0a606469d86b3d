package dev.firn.benchmark.tpch;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import java.io.Serializable;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Times the same queries in a JVM without Firn and in one with it, and compares the answers. */
public record Duel(Jvm plain, Jvm firn, Database db) {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** In a child JVM, its one connection. */
  private static final Map<Database, Connection> CONNECTIONS = new HashMap<>();

  /**
   * The medians of some rounds.
   *
   * @param refusals why the warehouse left any of them to the database
   */
  public record Result(
      double plainMillis, double firnMillis, boolean served, Set<String> refusals) {
    public double ratio() {
      return plainMillis / firnMillis;
    }
  }

  /** The rows are sorted, since those that tie may come in any order. */
  private record Run(double millis, List<String> rows) implements Serializable {}

  public Result measure(int warmUps, int rounds, Supplier<String> queries) throws Exception {
    for (int i = 0; i < warmUps; i++) {
      warmUp(queries.get());
    }
    Metrics before = firn.metrics();
    double[] without = new double[rounds];
    double[] with = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      String sql = queries.get();
      Run expected = run(plain, db, sql);
      Run actual = run(firn, db, sql);
      awaitJobs();
      if (!actual.rows.equals(expected.rows)) {
        throw new AssertionError("Firn's answer differs from PostgreSQL's: " + sql);
      }
      without[i] = expected.millis;
      with[i] = actual.millis;
    }
    Metrics during = firn.metrics().since(before);
    return new Result(
        median(without),
        median(with),
        during.executions("tier=warehouse") == rounds,
        during.by("firn_warehouse_refusals_total", "reason").keySet());
  }

  /** Runs a query under Firn, and waits for any copy or access path that it brings about. */
  public void warmUp(String sql) throws Exception {
    run(firn, db, sql);
    awaitJobs();
  }

  private void awaitJobs() throws Exception {
    Await.until(
        "the warehouse's jobs",
        PATIENCE,
        () -> {
          boolean done =
              Metrics.scrape(firn.port(), "firn_warehouse_jobs").sum("firn_warehouse_jobs") == 0;
          Thread.sleep(done ? 0 : 200);
          return done;
        });
  }

  private static Run run(Jvm jvm, Database db, String sql) throws Exception {
    return jvm.call(
        () -> {
          if (!CONNECTIONS.containsKey(db)) {
            CONNECTIONS.put(db, db.open());
          }
          long start = System.nanoTime();
          List<String> rows = Sql.rows(CONNECTIONS.get(db), sql);
          return new Run((System.nanoTime() - start) / 1e6, rows.stream().sorted().toList());
        });
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }
}
