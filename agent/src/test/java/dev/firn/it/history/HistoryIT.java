package dev.firn.it.history;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.PgBouncer;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Vendor;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Timeout;

/**
 * Plays a {@link History} under the agent. For the long version, add {@code
 * -Dhistory.reads=1000000}; for other steps, {@code -Dhistory.seed=N}; for further settings, {@code
 * -Dhistory.settings=name=value,name=value}.
 */
@Timeout(value = 1, unit = HOURS)
class HistoryIT {
  private static final int READS = Integer.getInteger("history.reads", 5_000);
  private static final long SEED = Long.getLong("history.seed", 1);

  @On
  void strictReadsAreNeverWrong(Database db) throws Exception {
    play(Launch.underFirn(), db, Duration.ZERO);
  }

  @On
  void readsLagByNoMoreThanTheBound(Database db) throws Exception {
    play(Launch.underFirn(), db, Duration.ofMillis(30));
  }

  @On(Vendor.H2_SERVER)
  void readsLagByNoMoreThanTheBoundWhereThereIsNoToken(Database db) throws Exception {
    readsLagByNoMoreThanTheBound(db);
  }

  @On({Vendor.H2, Vendor.SQLITE})
  void strictReadsAreNeverWrongOnOldDrivers(Database db) throws Exception {
    play(Launch.underFirn().oldDrivers(), db, Duration.ZERO);
  }

  @On(POSTGRES)
  void readsAreNeverWrongHoweverTheDriverTalksToTheServer() throws Exception {
    try (Jvm jvm = Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0").start();
        PgBouncer bouncer = PgBouncer.start(Postgres.shared(), "server_round_robin=1")) {
      for (Database db :
          List.of(
              POSTGRES.newDatabase().withOption("preferQueryMode=simple"),
              POSTGRES.newDatabase().withOption("prepareThreshold=-1&defaultRowFetchSize=2"),
              POSTGRES.newDatabase().withOption("autosave=always&cleanupSavepoints=true"),
              bouncer.inFrontOf(POSTGRES.newDatabase()))) {
        play(jvm, db, Duration.ZERO, Math.min(READS / 4, 50_000));
      }
    }
  }

  @On(POSTGRES)
  void theFeedMakesNoReadWrong(Database db) throws Exception {
    Feeds.allow(db);
    try (Jvm jvm =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0", Feeds.FEED).start()) {
      play(jvm, db, Duration.ZERO, READS);
      assertThat(jvm.metrics().invalidations()).containsKey("outside_write");
    }
  }

  @On({MARIADB, MYSQL})
  void readsAreNeverWrongWhenTheServerPreparesThem(Database db) throws Exception {
    try (Jvm jvm = Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0").start()) {
      Database prepared = db.withOption("useServerPrepStmts=true&cachePrepStmts=true");
      play(jvm, prepared, Duration.ZERO, Math.min(READS / 4, 50_000));
    }
  }

  @On(POSTGRES)
  void catchesABrokenInvalidation(Database db) throws Exception {
    Launch broken = Launch.withoutAgent().options("-javaagent:" + BrokenAgent.jar());
    assertThatThrownBy(() -> play(broken, db, Duration.ZERO)).hasMessageStartingWith(History.WRONG);
  }

  private static void play(Launch launch, Database db, Duration staleness) throws Exception {
    launch
        .settings("firn.mode=cache", "firn.cache.min-cost=0")
        .settings("firn.cache.staleness=" + staleness.toMillis() + "ms")
        .settings(System.getProperty("history.settings", "").split(","));
    try (Jvm jvm = launch.start()) {
      play(jvm, db, staleness, READS);
    }
  }

  private static void play(Jvm jvm, Database db, Duration staleness, int reads) throws Exception {
    long seed = SEED;
    Metrics before = jvm.metrics();
    jvm.run(() -> new History(db, seed, staleness).play(reads));
    Metrics metrics = jvm.metrics().since(before);
    System.out.printf("%s: %d reads, %s%n", db.vendor(), reads, metrics.reasons());
    assertThat(metrics.hits()).as("hits of %s", db).isBetween(reads / 5L, (long) reads);
    assertThat(metrics.faults()).isEmpty();
  }
}
