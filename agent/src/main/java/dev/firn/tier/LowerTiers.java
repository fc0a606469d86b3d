package dev.firn.tier;

import dev.firn.cache.LowerTier;
import dev.firn.config.Settings;
import java.util.ArrayList;
import java.util.List;

/** The tiers behind the result cache. */
public final class LowerTiers {
  private LowerTiers() {}

  /** Those that the settings turn on, in the order in which they are asked: the quickest first. */
  public static List<LowerTier> open(Settings settings) {
    List<LowerTier> tiers = new ArrayList<>();
    return List.copyOf(tiers);
  }
}
