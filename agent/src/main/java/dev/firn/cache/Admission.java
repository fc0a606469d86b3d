package dev.firn.cache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides which results are worth storing, by {@code firn.cache.min-cost}.
 *
 * <p>A hit that needs a probe can be slower than its query, which was slow only by chance or for
 * running cold. So under {@code auto} such a result is on trial. After some hits it is dropped, and
 * comes back for a longer trial if its query stays slow through a run of executions.
 */
final class Admission {
  private static final long LEASED_HIT_NANOS = 1_000;
  private static final long RUN_NANOS = Duration.ofMillis(10).toNanos();

  // A trial's hits take this many times as long as the executions that earned it.
  private static final int FIRST_TRIAL = 10;
  private static final int LATER_TRIAL = 50;

  private static final long UNKNOWN = Moment.NEVER;
  private static final long WAS_SLOW = 1;
  private static final long STAYED_SLOW = 2;

  /** For each key one of the above, or else, as a negative time, what is left of its run. */
  private final Sightings standings = new Sightings(65_536);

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
    return takesAll() || standingOf(key) >= WAS_SLOW;
  }

  void noteCostly(Key key, long nanos) {
    long standing = standingOf(key);
    if (standing == UNKNOWN) {
      standings.note(key.hashCode(), WAS_SLOW);
    } else if (standing < 0) {
      standings.note(key.hashCode(), standing + nanos < 0 ? standing + nanos : STAYED_SLOW);
    }
  }

  void noteCheap(Key key) {
    if (isAutomatic()) {
      standings.note(key.hashCode(), UNKNOWN);
    }
  }

  void putOnTrial(Key key, Entry.Result result) {
    if (isAutomatic() && result.plan.stalenessNanos() == 0) {
      long nanos =
          standingOf(key) == STAYED_SLOW
              ? LATER_TRIAL * (RUN_NANOS + result.costNanos)
              : FIRST_TRIAL * result.costNanos;
      result.hitsOnTrial = nanos / hitCost(result.plan);
    }
  }

  /** Counts a hit, and says whether the result is to be dropped instead. */
  boolean endsTrial(Key key, Entry.Result result) {
    boolean ends = result.hitsOnTrial != Entry.Result.NO_TRIAL && --result.hitsOnTrial < 0;
    if (ends) {
      standings.note(key.hashCode(), -RUN_NANOS);
    }
    return ends;
  }

  private long standingOf(Key key) {
    return standings.noted(key.hashCode());
  }
}
