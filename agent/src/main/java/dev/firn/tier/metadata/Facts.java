package dev.firn.tier.metadata;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.CacheSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been learnt, within the limits of size and age. */
final class Facts {
  private static final int SHARE_OF_CACHE_SIZE = 16;
  private static final int BYTES_PER_FACT = 1_000;

  private final Cache<Topic, Fact> facts;

  Facts(CacheSettings settings) {
    facts =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(settings.maxSize() / SHARE_OF_CACHE_SIZE)
            .<Topic, Fact>weigher((topic, fact) -> BYTES_PER_FACT + (int) fact.origin().bytesEach)
            .expireAfterAccess(settings.idle())
            .expireAfterWrite(settings.maxAge())
            .build();
  }

  void learn(Topic topic, Fact fact) {
    facts.put(topic, fact);
  }

  /** The fact itself, or two counts whose difference it is, or nothing. None is proven fresh. */
  List<Fact> about(Topic topic) {
    Fact direct = living(topic);
    if (direct != null) {
      return List.of(direct);
    }
    Fact complement =
        switch (topic.measure()) {
          case VALUES -> living(topic.with(Measure.NULLS));
          case NULLS -> living(topic.with(Measure.VALUES));
          default -> null;
        };
    Fact rows = complement == null ? null : living(topic.with(Measure.ROWS));
    return complement == null || rows == null ? List.of() : List.of(rows, complement);
  }

  void clear() {
    facts.invalidateAll();
  }

  void removeDead() {
    facts.asMap().values().removeIf(fact -> !fact.origin().basis.isAlive());
  }

  void removeExpired() {
    facts.cleanUp();
  }

  private @Nullable Fact living(Topic topic) {
    Fact fact = facts.getIfPresent(topic);
    if (fact != null && !fact.origin().basis.isAlive()) {
      facts.asMap().remove(topic, fact);
      return null;
    }
    return fact;
  }
}
