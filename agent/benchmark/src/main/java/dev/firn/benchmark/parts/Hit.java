package dev.firn.benchmark.parts;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.race.Window;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.HibernateCache;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;
import java.util.List;

/** A hit under a staleness bound, with every column read, beside Hibernate's query cache. */
public final class Hit {
  /** How many different results each case goes round. */
  static final int RANGES = 8;

  private static final Target HALF = Target.atMost(0.5);

  private Hit() {}

  public static void measure(Plan plan) throws Exception {
    Database database = Tables.fill(plan.own(Postgres.start()).newDatabase());
    List<Query> queries =
        List.of(
            Query.items(1, RANGES),
            Query.items(100, RANGES),
            Query.items(10_000, RANGES),
            Tables.createReport(database));
    Jvm plainJvm = plan.own(plan.noAgent().start());
    Jvm peerJvm = plan.own(plan.noAgent().libraries("").start());
    Jvm firnJvm = plan.own(plan.firn("firn.mode=cache", "firn.cache.staleness=200ms").start());
    Table table =
        new Table(
            "hit: microseconds a read, under a 200 ms bound",
            "Case",
            "Hibernate",
            "Firn",
            "Ratio",
            "Target",
            "Result");

    for (Query query : queries) {
      for (Style style : Style.values()) {
        if (plan.begins(style.caseName(query))) {
          var hibernate = new HibernateCache(database, query, style);
          Runner peer = Runner.of("Hibernate", peerJvm, database, hibernate);
          Runner firn = Runner.of("Firn", firnJvm, database, style.overJdbc(query));
          Race race = Race.warmUp(plan, peer, firn);
          Metrics before = firnJvm.metrics();
          Turns<Runner, Window> turns = race.forEqualTime();
          Metrics executions = Race.executionsSince(firnJvm, before);
          Race.requireSameData(
              Runner.of("no cache", plainJvm, database, style.overJdbc(query)), peer, firn);

          double peerMicros = turns.median(peer, Window::micros);
          double firnMicros = turns.median(firn, Window::micros);
          double ratio = firnMicros / peerMicros;
          table.row(
              style.caseName(query),
              peerMicros,
              firnMicros,
              ratio,
              HALF,
              HALF.verdictOnHits(ratio, executions));
        }
      }
    }
    table.print();
  }
}
