package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.model.Source;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Finds the databases that a restart or a failover has left behind, whose plans and results would
 * otherwise hold on to their proofs. A wrong guess costs one flush.
 */
final class Successions {
  /** One URL may lead to several live servers. They show that by being probed in this time. */
  private static final long GRACE = Duration.ofSeconds(30).toNanos();

  private final Cache<Source, Database> latest =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private final Map<Database, Long> succeededAt = new ConcurrentHashMap<>();

  void met(Source source, Database database) {
    Database earlier = latest.asMap().put(source, database);
    succeededAt.remove(database);
    if (earlier != null && earlier != database) {
      succeededAt.put(earlier, System.nanoTime());
    }
  }

  void forEachDeserted(Consumer<Database> action) {
    succeededAt.forEach(
        (database, since) -> {
          if (System.nanoTime() - since > GRACE
              && succeededAt.remove(database, since)
              && !database.ledger.proven.isAfter(since)) {
            action.accept(database);
          }
        });
  }
}
