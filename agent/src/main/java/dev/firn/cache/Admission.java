package dev.firn.cache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides which results are worth storing, by {@code firn.cache.min-cost}. */
final class Admission {
  private static final long LEASED_HIT_NANOS = 1_000;

  private final Sightings costly = new Sightings(65_536);
  private final @Nullable Duration minCost;

  Admission(@Nullable Duration minCost) {
    this.minCost = minCost;
  }

  boolean takesAll() {
    return minCost != null && minCost.isZero();
  }

  boolean isAutomatic() {
    return minCost == null;
  }

  long hitCost(Plan plan) {
    long probe = plan.stalenessNanos() > 0 ? 0 : plan.context().database.probeNanos();
    return LEASED_HIT_NANOS + probe;
  }

  boolean isCostly(Plan plan, long nanos) {
    return nanos >= (minCost == null ? hitCost(plan) * 5 / 4 : minCost.toNanos());
  }

  /** A query earns its place by coming twice, so one that never repeats costs next to nothing. */
  boolean expectsReuse(Key key) {
    return takesAll() || costly.lastSeen(key.hashCode()) != Moment.NEVER;
  }

  void noteCostly(Key key, long now) {
    costly.note(key.hashCode(), now);
  }
}
