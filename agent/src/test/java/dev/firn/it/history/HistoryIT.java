package dev.firn.it.history;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;

/**
 * Plays a {@link History} under the agent. For the long version, add {@code
 * -Dhistory.reads=1000000}; for other steps, {@code -Dhistory.seed=N}; for further settings, such
 * as the feed, {@code -Dhistory.settings=firn.postgres.feed=true}.
 */
@Timeout(value = 1, unit = HOURS)
class HistoryIT {
  private static final int READS = Integer.getInteger("history.reads", 8_000);
  private static final long SEED = Long.getLong("history.seed", 1);

  @On
  void strictReadsAreNeverWrong(Database db) throws Exception {
    play(Launch.underFirn(), db, Duration.ZERO);
  }

  @On
  void readsLagByNoMoreThanTheBound(Database db) throws Exception {
    play(Launch.underFirn(), db, Duration.ofMillis(30));
  }

  @On(POSTGRES)
  void catchesABrokenInvalidation(Database db) throws Exception {
    Launch broken = Launch.withoutAgent().options("-javaagent:" + BrokenAgent.jar());
    assertThatThrownBy(() -> play(broken, db, Duration.ZERO)).hasMessageStartingWith(History.WRONG);
  }

  private static void play(Launch launch, Database db, Duration staleness) throws Exception {
    int reads = READS;
    long seed = SEED;
    launch
        .settings("firn.mode=cache", "firn.cache.min-cost=0")
        .settings("firn.cache.staleness=" + staleness.toMillis() + "ms")
        .settings(System.getProperty("history.settings", "").split(","));
    try (Jvm jvm = launch.start()) {
      jvm.run(() -> new History(db, seed, staleness).play(reads));
      Metrics metrics = jvm.metrics();
      System.out.printf("%s: %d reads, %s%n", db.vendor(), reads, metrics.reasons());
      assertThat(metrics.hits()).as("hits").isBetween(reads / 5L, (long) reads);
      assertThat(metrics.faults()).isEmpty();
    }
  }
}
