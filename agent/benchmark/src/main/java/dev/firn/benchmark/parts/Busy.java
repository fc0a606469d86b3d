package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;
import static dev.firn.benchmark.report.Figures.percent;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Paced;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Write;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * Strict hits while other tables are written. The reader is paced and goes round many results, so
 * that dozens of commits fall between two reads of each. A tight loop on one result would nearly
 * always hit, however coarse the invalidation.
 */
public final class Busy {
  private enum Source {
    THIS_JVM,
    OUTSIDE_WITH_FEED,
    OUTSIDE
  }

  private record Case(String name, Source writer, String table, String minCost) {
    Case(String name, Source writer, String table) {
      this(name, writer, table, "0");
    }
  }

  private record Scores(Paced.Result reads, Paced.Result writes) {}

  private static final List<Case> CASES =
      List.of(
          new Case("this JVM writes, no privileges", Source.THIS_JVM, "item"),
          new Case("outside writer, feed", Source.OUTSIDE_WITH_FEED, "item"),
          new Case(
              "outside writer, feed, default minimum cost",
              Source.OUTSIDE_WITH_FEED,
              "item",
              "auto"),
          new Case("outside writer, no feed, small table", Source.OUTSIDE, "few_items"),
          new Case("outside writer, no feed, large table", Source.OUTSIDE, "item"));
  private static final Paced WRITER = new Paced(Write.AUTOCOMMIT, 300);
  private static final int READS_A_SECOND = 1_000;
  private static final int RANGES = 100;
  private static final int ROWS = 10;
  private static final Target HITS = Target.atLeast(0.95);

  private final Table table =
      new Table(
          "busy: strict reads beside writes to another table",
          "Case",
          "Writes a second",
          "Microseconds, no agent",
          "Microseconds, Firn",
          "Hits",
          "Target",
          "Result",
          "Reasons");
  private final Plan plan;
  private final Postgres server;
  private final Jvm plainJvm;

  private Busy(Plan plan) throws Exception {
    this.plan = plan;
    server = plan.own(Postgres.start());
    plainJvm = plan.own(plan.noAgent().start());
  }

  public static void measure(Plan plan) throws Exception {
    Busy part = new Busy(plan);
    for (Case each : CASES) {
      if (plan.begins(each.name)) {
        part.measure(each);
      }
    }
    part.table.print();
    CommitCost.measure(plan, Tables.fill(part.server.newDatabase()), part.plainJvm);
  }

  private void measure(Case each) throws Exception {
    Database database = Tables.fill(server.newDatabase());
    boolean feed = each.writer == Source.OUTSIDE_WITH_FEED;
    if (feed) {
      server.admin().outside("alter user " + database.user() + " replication");
    }
    Query query = Query.items(each.table, ROWS, RANGES);
    Paced reader = new Paced(Style.PREPARED_AGAIN.overJdbc(query), READS_A_SECOND);
    Duration warmUp = plan.seconds(2).plusSeconds(1);
    Duration timed = plan.seconds(5);
    try (Jvm firnJvm =
        plan.firn(
                "firn.mode=cache",
                "firn.cache.min-cost=" + each.minCost,
                "firn.postgres.feed=" + feed)
            .start()) {
      Jvm writerJvm = each.writer == Source.THIS_JVM ? firnJvm : plainJvm;
      run(reader, firnJvm, writerJvm, database, warmUp);
      Metrics before = firnJvm.metrics();
      Scores firn = run(reader, firnJvm, writerJvm, database, timed);
      Metrics executions = Race.executionsSince(firnJvm, before);
      Scores plain = run(reader, plainJvm, plainJvm, database, timed);
      if (firn.reads.digest() != plain.reads.digest()) {
        throw new IllegalStateException("Firn read different data: " + each.name);
      }
      double hits = (double) executions.hits() / firn.reads.calls();
      boolean hasTarget = each.writer != Source.OUTSIDE;
      table.row(
          each.name,
          firn.writes.perSecond(),
          plain.reads.micros(),
          firn.reads.micros(),
          percent(hits),
          hasTarget ? "at least " + percent(HITS.bound()) : NONE,
          hasTarget ? HITS.verdict(hits) : NONE,
          Figures.reasons(executions));
    }
  }

  private static Scores run(
      Paced reader, Jvm readerJvm, Jvm writerJvm, Database database, Duration duration)
      throws Exception {
    FutureTask<Paced.Result> writes =
        new FutureTask<>(() -> writerJvm.call(() -> WRITER.run(database, duration)));
    new Thread(writes, "writer").start();
    return new Scores(readerJvm.call(() -> reader.run(database, duration)), writes.get());
  }
}
