package dev.firn.benchmark.parts;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.race.Window;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Workload;
import dev.firn.benchmark.work.Write;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;

/** What it adds to a write that Firn notes which tables its transaction touched. */
final class CommitCost {
  private static final int WRITES_PER_READ = 200;

  private CommitCost() {}

  static void measure(Plan plan, Database database, Jvm plainJvm) throws Exception {
    Jvm firnJvm = plan.own(plan.firn("firn.mode=cache", "firn.cache.min-cost=0").start());
    Table table =
        new Table(
            "busy: microseconds for one update and its commit",
            "Case",
            "No agent",
            "Firn",
            "Added",
            "Ratio");
    for (Write write : Write.values()) {
      if (plan.begins(write.caseName())) {
        Runner plain = Runner.of("no agent", plainJvm, database, withRareReads(write));
        Runner firn = Runner.of("Firn", firnJvm, database, withRareReads(write));
        Turns<Runner, Window> turns = Race.warmUp(plan, plain, firn).forEqualTime();
        Race.requireSameData(plain, firn);
        double plainMicros = turns.median(plain, Window::micros);
        double firnMicros = turns.median(firn, Window::micros);
        table.row(
            write.caseName(),
            plainMicros,
            firnMicros,
            firnMicros - plainMicros,
            firnMicros / plainMicros);
      }
    }
    table.print();
  }

  /** The reads keep the cache in use, so that Firn has something to track the writes for. */
  private static Workload withRareReads(Write write) {
    Workload read = Style.REUSED.overJdbc(Query.items(1, 1));
    return connection -> {
      Workload.Call writing = write.on(connection);
      Workload.Call reading = read.on(connection);
      return (n, sink) -> {
        if (n % WRITES_PER_READ == 0) {
          reading.make(n, sink);
        }
        writing.make(n, sink);
      };
    };
  }
}
