package dev.firn.it.soak;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Redis;
import dev.firn.it.harness.Shop;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The shop and a second JVM, with every tier on, go through one mishap after another. There are two
 * rounds, or as many as fit into {@code -Dsoak.seconds}.
 */
class SoakIT {
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 0));

  /** How long a mishap lasts: up to half a minute, which outlasts every time-out of a tier. */
  private static final long MISHAP_MILLIS = Math.max(600, Math.min(LENGTH.toMillis() / 90, 30_000));

  private static final List<String> TIERS = List.of("result", "metadata", "shared", "warehouse");
  private static final int PAST_CUSTOMERS = 10;

  private final Instant start = Instant.now();
  private Postgres postgres;
  private Redis redis;
  private Collector collector;
  private SmallDisk disk;
  private Shop shop;
  private Jvm peer;
  private Referee referee;
  private Traffic traffic;

  @Test
  @Timeout(value = 7, unit = DAYS)
  void answersStayRightAndNothingGrows() throws Exception {
    disk = SmallDisk.create();
    collector = new Collector();
    try (Postgres server = Postgres.start();
        Redis fleet = Redis.start()) {
      postgres = server;
      redis = fleet;
      Database db = server.newDatabase();
      Feeds.allow(db);
      referee = new Referee(db);
      // One JVM stores all that it can and follows the feed; the other has the defaults.
      Launch eager = everyTier().settings("firn.cache.min-cost=0", Feeds.FEED);
      Launch plain = everyTier();
      Future<Jvm> starting = Threads.start(plain::start);
      try (Shop opened = Shop.open(eager, db, PAST_CUSTOMERS);
          Jvm second = starting.get();
          Traffic running = new Traffic(referee, db, opened, second)) {
        shop = opened;
        peer = second;
        traffic = running;
        soak();
      }
    } finally {
      collector.close();
    }
  }

  private Launch everyTier() throws Exception {
    return disk.mountIn(Launch.underFirn(redis.fleetSettings()))
        .options("-Xmx192m", "-XX:MarkSweepAlwaysCompactCount=1")
        .settings(collector.settings())
        .settings(
            "otel.bsp.schedule.delay=500",
            "firn.warehouse.dir=" + disk.directory() + "/warehouse",
            "firn.cache.max-size=1MB",
            "firn.results.max-size=1MB");
  }

  private void soak() throws Exception {
    List<Footprint> ofShop = new ArrayList<>();
    List<Footprint> ofPeer = new ArrayList<>();
    awaitEveryTier();
    Instant end = Instant.now().plus(LENGTH);
    for (int round = 1; round <= 2 || Instant.now().isBefore(end); round++) {
      sufferEveryMishap(round % 2 == 0);
      // The warehouse rests after a failure, and the second round can use that time.
      if (round > 1) {
        awaitEveryTier();
      }
      ofShop.add(Footprint.of(shop.jvm()));
      ofPeer.add(Footprint.of(peer));
      print("round " + round + ", shop: " + ofShop.get(round - 1));
      print("round " + round + ", peer: " + ofPeer.get(round - 1));
      assertThat(referee.complaints).isEmpty();
    }
    printTotals();
    assertThat(referee.compared.sum()).isGreaterThan(referee.overlapped.sum());
    // Caches and the history fill up first.
    int settled = (ofShop.size() - 1) / 3;
    ofShop.get(ofShop.size() - 1).hasNotGrownSince(ofShop.get(settled), "the shop");
    ofPeer.get(ofPeer.size() - 1).hasNotGrownSince(ofPeer.get(settled), "the peer");
  }

  private void sufferEveryMishap(boolean rudely) throws Exception {
    int port = collector.port();
    suffer(() -> disk.fill(shop.jvm()), this::freeDisk);
    suffer(
        () -> referee.excuseErrorsDuring(rudely ? postgres::crash : postgres::restart), () -> {});
    suffer(collector::close, () -> collector = new Collector(port));
    suffer(rudely ? redis::close : redis::pause, rudely ? redis::boot : redis::resume);
  }

  /** The log says so once, which shows that the full disk was in the way of a copy. */
  private void freeDisk() throws Exception {
    // On a slow machine the writer may have had no turn since the disk filled up.
    shop.post("/orders?customer=1&product=1");
    shop.jvm().awaitOutput("the disk is nearly full");
    disk.free(shop.jvm());
  }

  /** Tables change in its first third, so that the tiers have something to catch up with. */
  private void suffer(Task mishap, Task repair) throws Exception {
    traffic.writing = true;
    mishap.run();
    Thread.sleep(MISHAP_MILLIS / 3);
    traffic.writing = false;
    Thread.sleep(MISHAP_MILLIS * 2 / 3);
    repair.run();
  }

  /** Every tier answers again, and spans arrive again. */
  private void awaitEveryTier() throws Exception {
    Map<String, Long> before = executionsBy("tier");
    List<String> silent = new ArrayList<>(TIERS);
    try {
      Await.until(
          "every tier to answer",
          Duration.ofMinutes(3),
          () -> {
            Thread.sleep(200);
            Map<String, Long> now = executionsBy("tier");
            silent.removeIf(tier -> now.getOrDefault(tier, 0L) > before.getOrDefault(tier, 0L));
            return silent.isEmpty();
          });
    } catch (AssertionError e) {
      printTotals();
      throw new AssertionError("No answer from " + silent + "; " + referee.complaints, e);
    }
    collector.await(1, "shop_");
    print("every tier has answered");
  }

  private Map<String, Long> executionsBy(String label) throws Exception {
    return both(Metrics.QUERIES, label);
  }

  private Map<String, Long> both(String metric, String label) throws Exception {
    Map<String, Long> sums = new TreeMap<>();
    for (Jvm jvm : List.of(shop.jvm(), peer)) {
      Metrics.scrape(jvm.port(), metric)
          .by(metric, label)
          .forEach((value, count) -> sums.merge(value, count, Long::sum));
    }
    return sums;
  }

  private void printTotals() throws Exception {
    print("executions by tier: " + executionsBy("tier"));
    print("executions by reason: " + executionsBy("reason"));
    print("warehouse copies: " + both("firn_warehouse_copies_total", "outcome"));
    print("faults that Firn absorbed: " + both(Metrics.FAULTS, "component"));
    print(
        "answers: %s right, %s overlapped by a write; %s errors around restarts; %d complaints"
            .formatted(
                referee.compared, referee.overlapped, referee.excused, referee.complaints.size()));
  }

  private void print(String figures) {
    System.out.printf(
        "Soak %5d s  %s%n", Duration.between(start, Instant.now()).toSeconds(), figures);
  }
}
