package dev.firn.benchmark.parts;

import static java.util.stream.Collectors.joining;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.tpch.Duel;
import dev.firn.benchmark.tpch.Duel.Result;
import dev.firn.benchmark.tpch.TpchData;
import dev.firn.benchmark.tpch.TpchQueries;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The warehouse tier beside PostgreSQL on the same cores, on TPC-H with values that never repeat.
 */
public final class Warehouse {
  private static final Target SERVED = Target.atLeast(12);
  private static final Target ALL_QUERIES = Target.atLeast(8);
  private static final Target SELECTIVE = Target.atLeast(16);
  private static final Target LOOK_UP = Target.atLeast(100);

  /** Each takes a first day. */
  private static final Map<String, String> AGGREGATES =
      new TreeMap<>(
          Map.of(
              "A week's revenue",
              "select count(*), sum(l_extendedprice * (1 - l_discount)) from lineitem"
                  + " where l_shipdate between date '%1$s' and date '%1$s' + 6",
              "A month by ship mode",
              "select l_shipmode, count(*), avg(l_quantity), max(l_extendedprice) from lineitem"
                  + " where l_shipdate between date '%1$s' and date '%1$s' + 27 group by l_shipmode",
              "A month's large orders",
              "select o_orderpriority, count(*), sum(o_totalprice) from orders where o_totalprice > 300000"
                  + " and o_orderdate between date '%1$s' and date '%1$s' + 27 group by o_orderpriority"));

  private static final List<String> SEARCHED = List.of("l_comment", "l_extendedprice");
  private static final int LOOK_UP_WARM_UPS = 2_000;

  private final Plan plan;
  private final Duel duel;
  private final TpchQueries queries;
  private final Table timings;
  private final Table summary;

  private Warehouse(Plan plan, Duel duel, double scale) {
    this.plan = plan;
    this.duel = duel;
    queries = new TpchQueries(scale);
    String title = "warehouse: scale " + Figures.number(scale);
    timings =
        new Table(title + ", by query", "Query", "PostgreSQL, ms", "Firn, ms", "Ratio", "Served");
    summary = new Table(title, "Figure", "Value", "Target at scale 1", "Result");
  }

  public static void measure(Plan plan) throws Exception {
    Postgres server = plan.own(TpchData.startServer());
    for (double scale : plan.isShortened() ? List.of(0.01) : List.of(0.1, 1.0)) {
      if (plan.begins("scale " + scale)) {
        Database db = TpchData.at(scale, server);
        try (Jvm plain = plan.noAgent().start();
            Jvm firn =
                plan.firn(
                        "firn.mode=cache",
                        "firn.cache.min-cost=0",
                        "firn.warehouse.dir=" + Machine.scratchDirectory(),
                        "firn.warehouse.threads="
                            + Math.min(8, Runtime.getRuntime().availableProcessors()))
                    .start()) {
          new Warehouse(plan, new Duel(plain, firn, db), scale).run();
        }
      }
    }
  }

  private void run() throws Exception {
    copy();
    tpch();
    aggregates();
    lookUps();
    Metrics metrics = duel.firn().metrics();
    note("Disk, with access paths, MB", metrics.sum("firn_warehouse_disk_bytes") / 1e6);
    note("Engine's memory at the end, MB", metrics.sum("firn_warehouse_memory_bytes") / 1e6);
    note("JVM's peak resident memory, MB", peakResidentMb());
    timings.print();
    summary.print();
  }

  /** Scans each table twice, which orders one copy of all its columns. */
  private void copy() throws Exception {
    for (var table : TpchData.columns().entrySet()) {
      String counts =
          table.getValue().stream().map(name -> "count(" + name + ")").collect(joining(", "));
      for (int i = 1; i <= 2; i++) {
        duel.warmUp(
            "select %s from %s where %s <> -%s"
                .formatted(counts, table.getKey(), table.getValue().get(0), i));
      }
    }
    Metrics metrics = duel.firn().metrics();
    note("Rows copied, with all their columns", metrics.sum("firn_warehouse_copied_rows_total"));
    note("Time to copy them, s", metrics.sum("firn_warehouse_copy_seconds_total"));
    note("Disk, MB", metrics.sum("firn_warehouse_disk_bytes") / 1e6);
    note("JVM's peak resident memory by then, MB", peakResidentMb());
  }

  private void tpch() throws Exception {
    List<Result> results = new ArrayList<>();
    for (int i = 1; i <= TpchQueries.COUNT; i++) {
      int number = i;
      // Query 13 has only 16 sets of values.
      results.add(time("Q" + number, 4, Math.min(12, plan.rounds(3)), () -> queries.next(number)));
    }
    judge(
        "TPC-H queries served, of 22",
        (double) results.stream().filter(Result::served).count(),
        SERVED);
    judge("Times faster on all 22, geometric mean", geometricMean(results), ALL_QUERIES);
  }

  private void aggregates() throws Exception {
    List<Result> results = new ArrayList<>();
    for (var aggregate : AGGREGATES.entrySet()) {
      Supplier<String> draw =
          () -> aggregate.getValue().formatted(queries.month().plusDays(queries.between(0, 27)));
      results.add(time(aggregate.getKey(), 20, plan.rounds(5), () -> queries.unused(draw)));
    }
    judge(
        "Times faster on selective aggregates, geometric mean", geometricMean(results), SELECTIVE);
  }

  private void lookUps() throws Exception {
    int rounds = plan.rounds(7);
    for (String column : SEARCHED) {
      String sample =
          "select quote_literal(v) from (select distinct %s v from lineitem where l_orderkey < 20000) s"
              + " order by md5(v::text) limit ?";
      Iterator<String> values;
      try (Connection connection = duel.db().open()) {
        values =
            Sql.rows(connection, sample.formatted(column), LOOK_UP_WARM_UPS + rounds).iterator();
      }
      String sql =
          "select l_orderkey, l_linenumber, l_shipdate from lineitem where " + column + " = ";
      Result result =
          time("Look-up by " + column, LOOK_UP_WARM_UPS, rounds, () -> sql + values.next());
      judge("Times faster on an unindexed look-up by " + column, result.ratio(), LOOK_UP);
    }
  }

  private Result time(String name, int warmUps, int rounds, Supplier<String> sql) throws Exception {
    Result result = duel.measure(warmUps, rounds, sql);
    String served = result.served() ? "yes" : "no: " + String.join(", ", result.refusals());
    timings.row(name, result.plainMillis(), result.firnMillis(), result.ratio(), served);
    return result;
  }

  private void note(String figure, double value) {
    summary.row(figure, value, Figures.NONE, Figures.NONE);
  }

  private void judge(String figure, double value, Target target) {
    summary.row(figure, value, target, target.verdict(value));
  }

  private static double geometricMean(List<Result> results) {
    return Math.exp(
        results.stream().mapToDouble(result -> Math.log(result.ratio())).average().orElseThrow());
  }

  private double peakResidentMb() throws IOException {
    String status = Files.readString(Path.of("/proc/" + duel.firn().pid() + "/status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) * 1024 / 1e6;
  }
}
