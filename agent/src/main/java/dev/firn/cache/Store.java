package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.firn.config.CacheSettings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Holds entries within the limits of size and age. */
final class Store {
  private static final int SHARE_OF_ONE_ENTRY = 4;

  /** Uses of one result that are closer than this count as one, which spares hot hits the books. */
  private static final long SAME_USE = Duration.ofMillis(1).toNanos();

  /**
   * Caffeine's clock, set only where it matters, since reading the real one is a tenth of a hit.
   */
  private volatile long time = System.nanoTime();

  private final Cache<Key, Entry> entries;
  private final Policy<Key, Entry> policy;
  private final long maxEntryBytes;
  private final long maxAgeNanos;
  private final Counters counters;

  Store(CacheSettings settings, Counters counters) {
    maxEntryBytes = Math.min(settings.maxSize() / SHARE_OF_ONE_ENTRY, 1 << 30);
    maxAgeNanos = TimeUnit.NANOSECONDS.convert(settings.maxAge());
    this.counters = counters;
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(() -> time)
            .maximumWeight(settings.maxSize())
            .weigher(Store::weigh)
            .expireAfterAccess(settings.idle())
            .expireAfterWrite(settings.maxAge())
            .evictionListener(
                (key, entry, cause) ->
                    (cause == RemovalCause.SIZE ? counters.evictedForSize : counters.evictedForAge)
                        .increment())
            .build();
    policy = entries.policy();
  }

  long maxEntryBytes() {
    return maxEntryBytes;
  }

  @Nullable Entry get(Key key, long now) {
    Entry entry = policy.getIfPresentQuietly(key);
    if (entry instanceof Entry.Result result && now - result.usedAt >= SAME_USE) {
      // Caffeine counts from the storing, and a copy from a lower tier is older than that.
      if (now - result.ranAt >= maxAgeNanos && entries.asMap().remove(key, result)) {
        counters.evictedForAge.increment();
      }
      result.usedAt = now;
      time = System.nanoTime();
      return entries.getIfPresent(key);
    }
    return entry;
  }

  void put(Key key, Entry entry) {
    time = System.nanoTime();
    entries.put(key, entry);
  }

  void remove(Key key, Entry entry) {
    entries.asMap().remove(key, entry);
  }

  void forget(Database database) {
    entries.asMap().keySet().removeIf(key -> key.context.database == database);
  }

  void clear() {
    entries.invalidateAll();
  }

  void removeExpired() {
    time = System.nanoTime();
    entries.cleanUp();
  }

  long entries() {
    return entries.estimatedSize();
  }

  long bytes() {
    return policy.eviction().orElseThrow().weightedSize().orElseThrow();
  }

  /** Hands over every result's plan, with the bytes that the result takes. */
  void forEachResult(ObjLongConsumer<Plan> action) {
    entries
        .asMap()
        .forEach(
            (key, entry) -> {
              if (entry instanceof Entry.Result result) {
                action.accept(result.plan, weigh(key, entry));
              }
            });
  }

  private static int weigh(Key key, Entry entry) {
    long rows = entry instanceof Entry.Result result ? result.rows.bytes() : 0;
    return (int) Math.min(key.bytes() + rows, Integer.MAX_VALUE);
  }
}
