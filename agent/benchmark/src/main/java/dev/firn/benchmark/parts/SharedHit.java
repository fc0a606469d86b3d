package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.race.Window;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Paced;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Redis;
import java.time.Duration;

/**
 * A hit from Redis, beside the AWS JDBC wrapper's. One JVM stores the results. The readers' own
 * entries expire at once, so that every read goes to Redis and still pays for being kept. The
 * wrapper proves nothing, so its counterpart is the reader with a staleness bound.
 */
final class SharedHit {
  private static final int RANGES = 200;

  /** The ciphers use the processor's own instructions only once they are fully compiled. */
  private static final int WARM_UP_CALLS = 50_000;

  private static final Target SHARE_OF_TIME = Target.atMost(0.5);

  private final Table table =
      new Table(
          "fleet: microseconds a hit from Redis",
          "Case",
          "No cache",
          "AWS wrapper",
          "Firn",
          "Ratio",
          "Target",
          "Result",
          "Bytes an entry");
  private final Plan plan;
  private final Redis redis;
  private final Database database;

  private SharedHit(Plan plan, Redis redis, Database database) {
    this.plan = plan;
    this.redis = redis;
    this.database = database;
  }

  static void measure(Plan plan, Redis redis, Postgres server) throws Exception {
    if (!plan.begins("a hit from Redis")) {
      return;
    }
    SharedHit part = new SharedHit(plan, redis, Tables.fill(server.newDatabase()));
    try (Jvm peer =
            plan.noAgent().libraries("aws-advanced", "valkey-glide", "commons-pool2").start();
        Jvm filler = plan.firn(Fleet.settingsFor(redis)).start();
        Jvm strict = part.reader("0");
        Jvm bounded = part.reader("1h")) {
      for (int rows : new int[] {1, 100}) {
        part.race(Query.items(rows, RANGES).readingTimestamps(), peer, filler, strict, bounded);
      }
    }
    part.table.print();
  }

  private Jvm reader(String staleness) throws Exception {
    return plan.firn(Fleet.settingsFor(redis))
        .settings("firn.cache.idle=1us", "firn.cache.staleness=" + staleness)
        .start();
  }

  private void race(Query query, Jvm peerJvm, Jvm filler, Jvm strictJvm, Jvm boundedJvm)
      throws Exception {
    Workload work = Style.PREPARED_AGAIN.overJdbc(query);
    Query hinted =
        new Query(
            query.name(),
            "/* CACHE_PARAM(ttl=3600s) */ " + query.text(),
            query.parameters(),
            query.row());
    Runner plain = Runner.of("no cache", peerJvm, database, work);
    Workload hintedWork = Style.PREPARED_AGAIN.overJdbc(hinted);
    Runner peer = Runner.of("AWS", peerJvm, wrapped(), hintedWork);
    Runner strict = Runner.of("strict", strictJvm, database, work);
    Runner bounded = Runner.of("staleness bound", boundedJvm, database, work);
    fill(filler, work);
    fillWrapper(peerJvm, hintedWork);
    Race race = Race.warmUp(plan, plain, peer, strict, bounded);
    race.warmUpFurther(plan.seconds(15), WARM_UP_CALLS);
    // A reader that missed while it was cold has put its own short-lived entry in place of one.
    double bytes = fill(filler, work);
    fillWrapper(peerJvm, hintedWork);
    Metrics strictBefore = strictJvm.metrics();
    Metrics boundedBefore = boundedJvm.metrics();
    Turns<Runner, Window> turns = race.forEqualTime();
    Metrics[] executions = {
      Race.executionsSince(strictJvm, strictBefore), Race.executionsSince(boundedJvm, boundedBefore)
    };
    Race.requireSameData(plain, peer, strict, bounded);
    for (Runner firn : new Runner[] {strict, bounded}) {
      Metrics counted = executions[firn.equals(strict) ? 0 : 1];
      double shared = (double) counted.executions("tier=shared") / counted.executions();
      double ratio = turns.median(firn, Window::micros) / turns.median(peer, Window::micros);
      boolean hasTarget = firn.equals(bounded);
      Object verdict = hasTarget ? SHARE_OF_TIME.verdict(ratio) : NONE;
      table.row(
          query.name() + ", " + firn.name(),
          turns.median(plain, Window::micros),
          turns.median(peer, Window::micros),
          turns.median(firn, Window::micros),
          ratio,
          hasTarget ? SHARE_OF_TIME : NONE,
          shared > 0.99 ? verdict : Figures.percent(shared) + " from Redis",
          bytes);
    }
  }

  /** Stores every range, and returns the mean size of an entry. */
  private double fill(Jvm filler, Workload work) throws Exception {
    Database db = database;
    String sizes =
        """
        local bytes, count = 0, 0
        for _, key in ipairs(redis.call('keys', 'firn:*:entry:*')) do
          bytes, count = bytes + redis.call('strlen', key), count + 1
        end
        return count .. ' ' .. bytes""";
    double[] found = new double[2];
    Await.until(
        "every range to be stored",
        () -> {
          redis.ask("flushall");
          Command.run("flush", filler.pid()).succeeds();
          filler.run(() -> new Paced(work, RANGES).run(db, Duration.ofSeconds(2)));
          String[] words = redis.ask("eval", sizes, 0).split("\\s", -1);
          found[0] = Double.parseDouble(words[words.length - 2]);
          found[1] = Double.parseDouble(words[words.length - 1]);
          return found[0] == RANGES;
        });
    return found[1] / found[0];
  }

  private void fillWrapper(Jvm peer, Workload work) throws Exception {
    Database db = wrapped();
    Await.until(
        "the wrapper to store every range",
        () -> {
          peer.run(() -> new Paced(work, RANGES).run(db, Duration.ofSeconds(1)));
          return redis.ask("keys", "*").lines().filter(key -> !key.startsWith("firn:")).count()
              >= RANGES;
        });
  }

  private Database wrapped() {
    return database
        .at(database.url().replace("jdbc:", "jdbc:aws-wrapper:"))
        .withOption("wrapperPlugins=remoteQueryCache&wrapperDialect=pg&enableTelemetry=false")
        .withOption("cacheUseSSL=false&cacheEndpointAddrRw=" + redis.address());
  }
}
