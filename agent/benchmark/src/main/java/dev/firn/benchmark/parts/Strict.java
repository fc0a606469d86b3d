package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;

import dev.firn.benchmark.race.Heat;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;

/** A strict hit on a quiet PostgreSQL, beside the one round trip that its proof needs. */
public final class Strict {
  private static final Target ROUND_TRIPS = Target.atMost(1.3);
  private static final Target TIMES_FASTER = Target.atLeast(1_000);

  private record Micros(double noCache, double roundTrip, double firn, Metrics executions) {}

  private final Table reads =
      new Table(
          "strict: microseconds a read",
          "Case",
          "No cache",
          "`select 1`",
          "Firn",
          "Round trips",
          "Target",
          "Result");
  private final Table report =
      new Table(
          "strict: microseconds for the report",
          "Case",
          "No cache",
          "Firn",
          "Times faster",
          "Target",
          "Result");
  private final Plan plan;
  private final Database database;
  private final Jvm plainJvm;
  private final Jvm firnJvm;

  private Strict(Plan plan) throws Exception {
    this.plan = plan;
    database = Tables.fill(plan.own(Postgres.start()).newDatabase());
    plainJvm = plan.own(plan.noAgent().start());
    // By default Firn leaves alone a query that is as cheap as its proof, so there would be no hit.
    firnJvm = plan.own(plan.firn("firn.mode=cache", "firn.cache.min-cost=0").start());
  }

  public static void measure(Plan plan) throws Exception {
    Strict part = new Strict(plan);
    for (Style style : Style.values()) {
      part.read(style, Query.items(1, Query.RANGES), true);
    }
    part.read(Style.REUSED, Query.items(100, Query.RANGES), true);
    part.read(Style.REUSED, Query.items(10_000, Query.RANGES), false);
    part.report();
    part.reads.print();
    part.report.print();
  }

  private void read(Style style, Query query, boolean small) throws Exception {
    if (plan.begins(style.caseName(query))) {
      Micros micros = race(style, query);
      double ratio = micros.firn / micros.roundTrip;
      reads.row(
          style.caseName(query),
          micros.noCache,
          micros.roundTrip,
          micros.firn,
          ratio,
          small ? ROUND_TRIPS : NONE,
          small ? ROUND_TRIPS.verdictOnHits(ratio, micros.executions) : NONE);
    }
  }

  private void report() throws Exception {
    if (plan.begins("report")) {
      Query query = Tables.createReport(database);
      Micros micros = race(Style.PREPARED_AGAIN, query);
      double ratio = micros.noCache / micros.firn;
      report.row(
          Style.PREPARED_AGAIN.caseName(query),
          micros.noCache,
          micros.firn,
          ratio,
          TIMES_FASTER,
          TIMES_FASTER.verdictOnHits(ratio, micros.executions));
    }
  }

  private Micros race(Style style, Query query) throws Exception {
    Runner plain = Runner.of("no cache", plainJvm, database, style.overJdbc(query));
    Runner floor =
        Runner.of("select 1", plainJvm, database, Style.REUSED.overJdbc(Query.selectOne()));
    Runner firn = Runner.of("Firn", firnJvm, database, style.overJdbc(query));
    Heat heat = Race.warmUp(plan, plain, floor, firn).watching(firn);
    Race.requireSameData(plain, firn);
    return new Micros(heat.micros(plain), heat.micros(floor), heat.micros(firn), heat.executions());
  }
}
