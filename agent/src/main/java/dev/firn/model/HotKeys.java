package dev.firn.model;

import com.github.benmanes.caffeine.cache.Cache;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Look-ups that every query makes, where Caffeine's bookkeeping costs more than the finding. */
public final class HotKeys {
  /** A sample of the uses ranks the keys as well as all of them would. */
  private static final int USES_PER_RECORD = 8;

  private HotKeys() {}

  public static <K, V> @Nullable V find(Cache<K, V> cache, K key) {
    return ThreadLocalRandom.current().nextInt(USES_PER_RECORD) == 0
        ? cache.getIfPresent(key)
        : cache.policy().getIfPresentQuietly(key);
  }
}
