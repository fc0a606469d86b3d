package dev.firn.tier;

import dev.firn.cache.Counters;
import dev.firn.cache.LowerTier;
import dev.firn.config.RedisUrl;
import dev.firn.config.Settings;
import dev.firn.tier.metadata.MetadataTier;
import dev.firn.tier.shared.SharedTier;
import dev.firn.tier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;

/** The tiers behind the result cache. */
public final class LowerTiers {
  private LowerTiers() {}

  /** Those that the settings turn on, in the order in which they are asked: the quickest first. */
  public static List<LowerTier> open(Settings settings, Counters counters) {
    List<LowerTier> tiers = new ArrayList<>();
    tiers.add(new MetadataTier(settings.cache()));
    RedisUrl redis = settings.shared().url();
    if (redis != null) {
      SharedTier.open(settings, redis, counters.shared()).ifPresent(tiers::add);
    }
    if (settings.warehouse().enabled()) {
      Warehouse.open(settings).ifPresent(tiers::add);
    }
    return List.copyOf(tiers);
  }
}
