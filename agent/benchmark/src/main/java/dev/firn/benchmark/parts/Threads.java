package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;
import static dev.firn.benchmark.report.Figures.percent;

import dev.firn.benchmark.race.Crowd;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.MySql;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Vendor;
import java.time.Duration;
import java.util.List;

/** One-row reads on 1, 2 and 64 threads, on each database. */
public final class Threads {
  private static final int CROWD = 64;
  private static final Target SHARED = Target.atLeast(4);
  private static final Duration WINDOW = Duration.ofMillis(150);
  private static final int ROUNDS = 5;

  private final Table table =
      new Table(
          "threads: thousands of one-row reads a second",
          "Case",
          "No agent",
          "Observe",
          "Defaults",
          "Their hits",
          "Strict",
          "200 ms bound",
          "Strict hits",
          "Hits a probe",
          "Target",
          "Result");

  private final Plan plan;
  private final Jvm plain;
  private final Jvm observing;
  private final Jvm defaults;
  private final Jvm strict;
  private final Jvm bounded;
  private final List<Jvm> all;

  private Threads(Plan plan) throws Exception {
    this.plan = plan;
    plain = plan.own(plan.noAgent().start());
    observing = plan.own(plan.firn("firn.mode=observe").start());
    defaults = plan.own(plan.firn("firn.mode=cache").start());
    strict = plan.own(plan.firn("firn.mode=cache", "firn.cache.min-cost=0").start());
    bounded = plan.own(plan.firn("firn.mode=cache", "firn.cache.staleness=200ms").start());
    all = List.of(plain, observing, defaults, strict, bounded);
  }

  public static void measure(Plan plan) throws Exception {
    Threads part = new Threads(plan);
    Postgres postgres = plan.own(Postgres.start("max_connections=" + 6 * CROWD));
    part.race("PostgreSQL", postgres.newDatabase());
    part.race("MySQL", startMySql(plan, Vendor.MYSQL));
    part.race("MariaDB", startMySql(plan, Vendor.MARIADB));
    part.race("SQLite", Vendor.SQLITE.newDatabase());
    part.race("H2", Vendor.H2.newDatabase());
    part.table.print();
  }

  private static Database startMySql(Plan plan, Vendor vendor) throws Exception {
    return plan.own(MySql.start(vendor, "--max-connections=" + 6 * CROWD)).newDatabase();
  }

  private void race(String vendor, Database database) throws Exception {
    for (Jvm jvm : database.vendor() == Vendor.H2 ? all : List.of(plain)) {
      jvm.run(() -> Tables.fillWithFewItems(database));
    }
    for (int threads : new int[] {1, 2, CROWD}) {
      String name = vendor + ", " + threads + (threads == 1 ? " thread" : " threads");
      if (plan.begins(name)) {
        race(name, database, threads);
      }
    }
  }

  private void race(String name, Database database, int threads) throws Exception {
    Workload workload = Style.REUSED.overJdbc(Query.items("few_items", 1, Query.RANGES));
    Duration warmUp = plan.seconds(threads == 1 ? 2 : 0.5);
    for (Jvm jvm : all) {
      jvm.run(() -> Crowd.gather(database, workload, threads));
      jvm.run(() -> Crowd.run(warmUp));
    }
    Metrics before = strict.metrics();
    Metrics defaultsBefore = defaults.metrics();
    Turns<Jvm, Double> turns =
        Turns.take(plan.rounds(ROUNDS), all, jvm -> jvm.call(() -> Crowd.run(WINDOW) / 1e3));
    Metrics added = Race.executionsSince(strict, before);
    Metrics byDefault = Race.executionsSince(defaults, defaultsBefore);
    double hitsPerProbe = added.hits() / added.sum("firn_cache_probes_total");
    boolean inProcess = database.vendor() == Vendor.H2 || database.vendor() == Vendor.SQLITE;
    boolean shares = threads == CROWD && !inProcess;
    table.row(
        name,
        turns.median(plain, rate -> rate),
        turns.median(observing, rate -> rate),
        turns.median(defaults, rate -> rate),
        percent((double) byDefault.hits() / byDefault.executions()),
        turns.median(strict, rate -> rate),
        turns.median(bounded, rate -> rate),
        percent((double) added.hits() / added.executions()),
        hitsPerProbe,
        shares ? SHARED : NONE,
        shares ? SHARED.verdictOnHits(hitsPerProbe, added) : NONE);
    for (Jvm jvm : all) {
      jvm.run(Crowd::disperse);
    }
  }
}
