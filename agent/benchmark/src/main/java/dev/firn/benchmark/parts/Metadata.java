package dev.firn.benchmark.parts;

import dev.firn.benchmark.race.Heat;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.work.Columns;
import dev.firn.benchmark.work.Spellings;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;

/** The metadata tier with default settings, on texts that never repeat and on a look-up. */
public final class Metadata {
  private final Table table =
      new Table(
          "metadata: microseconds a call, strict",
          "Case",
          "No agent",
          "Firn",
          "Times faster",
          "From the tier");
  private final Plan plan;
  private final Database database;

  private Metadata(Plan plan) throws Exception {
    this.plan = plan;
    database = Tables.fill(plan.own(Postgres.start()).newDatabase());
    database.outside(
        "create table event as select n::bigint as id, n % 50021 as customer,"
            + " timestamp '2024-01-01' + n * interval '1 second' as at"
            + " from generate_series(1, 1000000) n",
        "alter table event add primary key (id)", "vacuum analyze event");
  }

  public static void measure(Plan plan) throws Exception {
    Metadata part = new Metadata(plan);
    part.race("count, 50,000 rows", new Spellings("count(*)", "item"));
    part.race("count, 1,000,000 rows", new Spellings("count(*)", "event"));
    part.race(
        "extremes and a distinct count, 1,000,000 rows",
        new Spellings("min(at), max(at), count(distinct customer)", "event"));
    part.race("maximum of a key", new Spellings("max(id)", "event"));
    part.race("getColumns", new Columns("item"));
    part.table.print();
  }

  /** Each case has JVMs of its own, so that none lives on the time that another has saved. */
  private void race(String name, Workload workload) throws Exception {
    if (!plan.begins(name)) {
      return;
    }
    try (Jvm plainJvm = plan.noAgent().start();
        Jvm firnJvm = plan.firn("firn.mode=cache").start()) {
      Runner plain = Runner.of("no agent", plainJvm, database, workload);
      Runner firn = Runner.of("Firn", firnJvm, database, workload);
      Heat heat = Race.warmUp(plan, plain, firn).watching(firn);
      Race.requireSameData(plain, firn);
      double plainMicros = heat.micros(plain);
      double firnMicros = heat.micros(firn);
      Metrics executions = heat.executions();
      double share = (double) executions.executions("tier=metadata") / executions.executions();
      table.row(name, plainMicros, firnMicros, plainMicros / firnMicros, Figures.percent(share));
    }
  }
}
