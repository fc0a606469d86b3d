package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;
import static dev.firn.benchmark.report.Figures.percent;

import dev.firn.benchmark.race.Plan;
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
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Threads;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/**
 * Three JVMs with no privilege write to one table, and read another as in {@link Busy}. To size a
 * larger fleet, further clients wait on their stream as each of its JVMs would.
 */
public final class Fleet {
  private record Case(String name, int readers, int writesASecond, int moreListeners) {}

  /** What the fleet and Redis have counted so far. */
  private record Counts(Metrics firn, Metrics redis) {
    Counts since(Counts earlier) {
      return new Counts(firn.since(earlier.firn), redis.since(earlier.redis));
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case("3 JVMs read and write", 3, 300, 0),
          new Case("2 of 3 JVMs only write", 1, 300, 0),
          new Case("3 JVMs, no writes", 3, 0, 0),
          new Case("3 JVMs, few writes", 3, 15, 0),
          new Case("1,000 listeners, few writes", 3, 15, 997),
          new Case("1,000 listeners", 3, 300, 997));

  static final String EVENTS = "firn_shared_events_total";

  private static final int JVMS = 3;
  private static final int READS_A_SECOND = 900;
  private static final Query QUERY = Query.items(10, 100);
  private static final Target HITS = Target.atLeast(0.9);

  private final Table hits =
      new Table(
          "fleet: strict reads beside writes to another table",
          "Case",
          "Writes a second",
          "Hits",
          "Target",
          "Result",
          "Reasons");
  private final Table load =
      new Table(
          "fleet: load",
          "Case",
          "Probes a read",
          "Messages a write",
          "Redis: commands a second",
          "bytes in a second",
          "bytes out a second",
          "share of a core",
          "microseconds a command");
  private final List<Jvm> jvms = new ArrayList<>();
  private final Plan plan;
  private final Redis redis;
  private final Database database;

  private Fleet(Plan plan, Redis redis, Postgres server) throws Exception {
    this.plan = plan;
    this.redis = redis;
    database = Tables.fill(server.newDatabase());
    for (int i = 0; i < JVMS; i++) {
      jvms.add(plan.own(plan.firn(settingsFor(redis)).start()));
    }
  }

  public static void measure(Plan plan) throws Exception {
    Redis redis = plan.own(Redis.start("requirepass \"\""));
    Postgres server = plan.own(Postgres.start());
    SharedHit.measure(plan, redis, server);
    redis.ask("flushall");
    Fleet part = new Fleet(plan, redis, server);
    part.run(CASES.get(0), plan.seconds(10));
    for (Case each : CASES) {
      if (plan.begins(each.name)) {
        part.measure(each);
      }
    }
    part.hits.print();
    part.load.print();
  }

  static String[] settingsFor(Redis redis) {
    return new String[] {
      "firn.mode=cache",
      "firn.cache.min-cost=0",
      "firn.shared.url=redis://" + redis.address(),
      "firn.shared.secret=" + Redis.PASSWORD
    };
  }

  private void measure(Case each) throws Exception {
    run(each, Duration.ofSeconds(1));
    Duration timed = plan.seconds(10);
    Process listeners = each.moreListeners == 0 ? null : listen(each.moreListeners);
    try {
      Counts before = counts();
      long start = System.nanoTime();
      double writesASecond = run(each, timed);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (listeners != null && !listeners.isAlive()) {
        throw new IllegalStateException("redis-benchmark ended: it needs 1,000 open files");
      }
      report(each, counts().since(before), writesASecond, seconds);
    } finally {
      if (listeners != null) {
        listeners.destroy();
      }
    }
  }

  private void report(Case each, Counts counts, double writesASecond, double seconds) {
    Metrics firn = counts.firn;
    double writes = firn.executions("reason=write");
    double reads = firn.executions() - writes;
    double share = firn.hits() / reads;
    boolean hasTarget = each.moreListeners == 0 && each.writesASecond == 300;
    hits.row(
        each.name,
        writesASecond,
        percent(share),
        hasTarget ? "at least " + percent(HITS.bound()) : NONE,
        hasTarget ? HITS.verdict(share) : NONE,
        Figures.reasons(firn));
    double commands = counts.redis.sum("total_commands_processed");
    double cpu = counts.redis.sum("used_cpu_sys") + counts.redis.sum("used_cpu_user");
    load.row(
        each.name,
        firn.sum("firn_cache_probes_total") / reads,
        firn.sum(EVENTS, "event=message_sent") / writes,
        commands / seconds,
        counts.redis.sum("total_net_input_bytes") / seconds,
        counts.redis.sum("total_net_output_bytes") / seconds,
        percent(cpu / seconds),
        1e6 * cpu / commands);
  }

  /** Returns the rate of writes that was reached. */
  private double run(Case each, Duration duration) throws Exception {
    Paced reader = new Paced(Style.PREPARED_AGAIN.overJdbc(QUERY), READS_A_SECOND / each.readers);
    Paced writer = new Paced(Write.AUTOCOMMIT, each.writesASecond / JVMS);
    List<Future<Paced.Result>> reads = start(reader, jvms.subList(0, each.readers), duration);
    double rate = 0;
    for (Future<Paced.Result> writes : start(writer, jvms, duration)) {
      rate += writes.get().perSecond();
    }
    for (Future<Paced.Result> read : reads) {
      if (read.get().digest() != reads.get(0).get().digest()) {
        throw new IllegalStateException("The JVMs read different data: " + each.name);
      }
    }
    return rate;
  }

  private List<Future<Paced.Result>> start(Paced work, List<Jvm> where, Duration duration) {
    Database db = database;
    return where.stream()
        .map(jvm -> Threads.start(() -> jvm.call(() -> work.run(db, duration))))
        .toList();
  }

  private Process listen(int clients) throws Exception {
    String stream = redis.ask("keys", "firn:*:stream:*").replaceFirst("(?s).*\\s", "");
    String command = "redis-benchmark -h 127.0.0.1 -p %d -c %d -l -q xread block 1000 streams %s $";
    return new ProcessBuilder(command.formatted(redis.port(), clients, stream).split(" "))
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.INHERIT)
        .start();
  }

  private Counts counts() throws Exception {
    Map<String, Double> firn = new HashMap<>();
    for (Jvm jvm : jvms) {
      jvm.metrics().samples().forEach((series, value) -> firn.merge(series, value, Double::sum));
    }
    return new Counts(new Metrics(firn), infoOf(redis));
  }

  static Metrics infoOf(Redis redis) throws Exception {
    Map<String, Double> figures = new HashMap<>();
    redis
        .ask("info")
        .lines()
        .filter(line -> line.matches("\\w+:\\d+(\\.\\d+)?"))
        .map(line -> line.split(":", 2))
        .forEach(parts -> figures.put(parts[0], Double.valueOf(parts[1])));
    return new Metrics(figures);
  }
}
