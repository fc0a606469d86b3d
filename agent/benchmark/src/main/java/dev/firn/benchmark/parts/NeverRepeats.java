package dev.firn.benchmark.parts;

import dev.firn.benchmark.race.Heat;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.benchmark.work.Write;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;

/** The cache at its worst: default settings, and never a hit. */
public final class NeverRepeats {
  private static final Target TENTH_SLOWER = Target.atMost(1.1);

  private final Table table =
      new Table(
          "never-repeats: microseconds a statement",
          "Case",
          "No agent",
          "Firn",
          "Ratio",
          "Target",
          "Result",
          "Reasons");
  private final Plan plan;
  private final Database database;
  private final Jvm plainJvm;
  private final Jvm firnJvm;

  private NeverRepeats(Plan plan) throws Exception {
    this.plan = plan;
    database = Tables.fill(plan.own(Postgres.start()).newDatabase());
    plainJvm = plan.own(plan.noAgent().start());
    firnJvm = plan.own(plan.firn("firn.mode=cache").start());
  }

  public static void measure(Plan plan) throws Exception {
    NeverRepeats part = new NeverRepeats(plan);
    for (Style style : Style.values()) {
      part.race(style, Query.freshItems(1));
    }
    part.race(Style.REUSED, Query.freshItems(100));
    part.race(Style.REUSED, Query.freshItems(10_000));
    for (Write write : Write.values()) {
      part.race(write.caseName(), write);
    }
    part.table.print();
  }

  private void race(Style style, Query query) throws Exception {
    race(style.caseName(query), style.overJdbc(query));
  }

  private void race(String name, Workload workload) throws Exception {
    if (!plan.begins(name)) {
      return;
    }
    Runner plain = Runner.of("no agent", plainJvm, database, workload);
    Runner firn = Runner.of("Firn", firnJvm, database, workload);
    Heat heat = Race.warmUp(plan, plain, firn).watching(firn);
    Race.requireSameData(plain, firn);
    Metrics executions = heat.executions();
    if (executions.hits() > 0) {
      throw new IllegalStateException(name + " had " + executions.hits() + " hits");
    }

    double plainMicros = heat.micros(plain);
    double firnMicros = heat.micros(firn);
    double ratio = firnMicros / plainMicros;
    table.row(
        name,
        plainMicros,
        firnMicros,
        ratio,
        TENTH_SLOWER,
        TENTH_SLOWER.verdict(ratio),
        Figures.reasons(executions));
  }
}
