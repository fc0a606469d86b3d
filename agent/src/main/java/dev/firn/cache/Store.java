package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.firn.config.CacheSettings;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Holds entries within the limits of size and age. */
final class Store {
  private static final int SHARE_OF_ONE_ENTRY = 4;

  private final Cache<Key, Entry> entries;
  private final long maxEntryBytes;

  Store(CacheSettings settings, Counters counters) {
    maxEntryBytes = Math.min(settings.maxSize() / SHARE_OF_ONE_ENTRY, 1 << 30);
    entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(settings.maxSize())
            .weigher(Store::weigh)
            .expireAfterAccess(settings.idle())
            .expireAfterWrite(settings.maxAge())
            .evictionListener(
                (key, entry, cause) ->
                    (cause == RemovalCause.SIZE ? counters.evictedForSize : counters.evictedForAge)
                        .increment())
            .build();
  }

  long maxEntryBytes() {
    return maxEntryBytes;
  }

  @Nullable Entry get(Key key) {
    return entries.getIfPresent(key);
  }

  void put(Key key, Entry entry) {
    entries.put(key, entry);
  }

  void remove(Key key, Entry entry) {
    entries.asMap().remove(key, entry);
  }

  void clear() {
    entries.invalidateAll();
  }

  void removeExpired() {
    entries.cleanUp();
  }

  long entries() {
    return entries.estimatedSize();
  }

  long bytes() {
    return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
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
