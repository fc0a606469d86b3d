package dev.firn.benchmark.parts;

import static dev.firn.benchmark.work.Style.REUSED;

import dev.firn.benchmark.race.Heat;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Floor;
import dev.firn.benchmark.work.HibernateCache;
import dev.firn.benchmark.work.MyBatisCache;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Postgres;
import java.util.List;

/** A hit under a staleness bound, with every column read, beside other caches in the JVM. */
public final class Hit {
  private static final Target HALF = Target.atMost(0.5);
  private static final Target NO_SLOWER = Target.atMost(1);
  private static final Target TWICE = Target.atMost(2);

  private final Table table =
      new Table(
          "hit: microseconds a read, under a 200 ms bound",
          "Case",
          "Peer",
          "Its time",
          "Firn",
          "Ratio",
          "Target",
          "Result");

  private final Plan plan;
  private final Database database;
  private final Jvm plainJvm;
  private final Jvm firnJvm;

  private Hit(Plan plan) throws Exception {
    this.plan = plan;
    database = Tables.fill(plan.own(Postgres.start()).newDatabase());
    plainJvm = plan.own(plan.noAgent().start());
    firnJvm = plan.own(plan.firn("firn.mode=cache", "firn.cache.staleness=200ms").start());
  }

  public static void measure(Plan plan) throws Exception {
    Hit part = new Hit(plan);
    Query one = Query.items(1, Query.RANGES);
    Query hundred = Query.items(100, Query.RANGES);
    Query many = Query.items(10_000, Query.RANGES);
    part.race(new Peer("MyBatis", part.peerJvm(), new MyBatisCache(one), NO_SLOWER), one, REUSED);
    Jvm floorJvm = part.peerJvm();
    for (Query query : List.of(hundred, many)) {
      part.race(new Peer("floor", floorJvm, new Floor(query), TWICE), query, REUSED);
    }
    Jvm hibernateJvm = part.peerJvm();
    for (Query query : List.of(one, hundred, many, Tables.createReport(part.database))) {
      for (Style style : Style.values()) {
        Workload hibernate = new HibernateCache(part.database, query, style);
        part.race(new Peer("Hibernate", hibernateJvm, hibernate, HALF), query, style);
      }
    }
    part.table.print();
  }

  private record Peer(String name, Jvm jvm, Workload workload, Target target) {}

  private Jvm peerJvm() throws Exception {
    return plan.own(plan.noAgent().libraries("").start());
  }

  private void race(Peer other, Query query, Style style) throws Exception {
    if (!plan.begins(style.caseName(query) + ", " + other.name)) {
      return;
    }
    Runner peer = Runner.of(other.name, other.jvm, database, other.workload);
    Runner firn = Runner.of("Firn", firnJvm, database, style.overJdbc(query));
    Heat heat = Race.warmUp(plan, peer, firn).watching(firn);
    Race.requireSameData(
        Runner.of("no cache", plainJvm, database, style.overJdbc(query)), peer, firn);

    double peerMicros = heat.micros(peer);
    double firnMicros = heat.micros(firn);
    double ratio = firnMicros / peerMicros;
    table.row(
        style.caseName(query),
        other.name,
        peerMicros,
        firnMicros,
        ratio,
        other.target,
        other.target.verdictOnHits(ratio, heat.executions()));
  }
}
