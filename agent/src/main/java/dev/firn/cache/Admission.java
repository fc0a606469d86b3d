package dev.firn.cache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides which results are worth storing, by {@code firn.cache.min-cost}.
 *
 * <p>A hit that needs a probe can be slower than its query, which was slow only by chance or for
 * running cold. So under {@code auto} such a result is on trial. After some hits it is dropped, and
 * comes back for a longer trial if its query is still slow after a run of executions. Those of the
 * same shape with other values count towards the run, since they warm the same path.
 */
final class Admission {
  /** Without its probe, a hit takes hardly longer than Firn's own part of a miss. */
  private static final long LEASED_HIT_NANOS = 100;

  private static final long SURELY_SLOW = Duration.ofMillis(100).toNanos();
  private static final long RUN_NANOS = Duration.ofMillis(10).toNanos();

  /** Where a shape is usually cheap, one execution counts if it takes this many hits. */
  private static final int BEYOND_CHANCE = 8;

  // A trial's hits take this many times as long as the executions that earned it.
  private static final int FIRST_TRIAL = 10;
  private static final int LATER_TRIAL = 50;

  private static final long UNKNOWN = Moment.NEVER;
  private static final long WAS_SLOW = 0;

  /** For each key one of the above, or else the {@link Account#totalCost} that ends its run. */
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
    if (minCost != null) {
      return nanos >= minCost.toNanos();
    }
    long hit = hitCost(plan);
    return plan.account().usualCost.nanos() >= hit || nanos >= BEYOND_CHANCE * hit;
  }

  /** A query earns its place by coming twice, so one that never repeats costs next to nothing. */
  boolean expectsReuse(Plan plan, Key key) {
    return takesAll() || (standingOf(key) != UNKNOWN && !isOnItsRun(plan, key));
  }

  void noteCostly(Key key) {
    if (standingOf(key) == UNKNOWN) {
      standings.note(key.hashCode(), WAS_SLOW);
    }
  }

  /** The database has answered in this time. Returns whether that was costly. */
  boolean ran(Plan plan, Key key, long nanos) {
    plan.account().ran(nanos);
    boolean costly = isCostly(plan, nanos);
    if (costly) {
      noteCostly(key);
    } else if (isAutomatic()) {
      noteCheap(plan, key);
    }
    return costly;
  }

  private void noteCheap(Plan plan, Key key) {
    plan.context().database.doubtProbeTime();
    // Its slot may be another key's.
    if (standingOf(key) != UNKNOWN) {
      standings.note(key.hashCode(), UNKNOWN);
    }
  }

  /** Whether its trial has ended, so that nothing but the database is to answer it for now. */
  boolean isOnItsRun(Plan plan, Key key) {
    long end = standingOf(key);
    long total = plan.account().totalCost;
    // An end that is further off belongs to an earlier account.
    return end > total && end <= total + RUN_NANOS;
  }

  void putOnTrial(Key key, Entry.Result result) {
    if (isAutomatic() && result.plan.stalenessNanos() == 0 && result.costNanos < SURELY_SLOW) {
      result.trialNanos =
          standingOf(key) > WAS_SLOW
              ? LATER_TRIAL * (RUN_NANOS + result.costNanos)
              : FIRST_TRIAL * result.costNanos;
    }
  }

  /** Counts a hit, and says whether the result is to be dropped instead. */
  boolean endsTrial(Key key, Entry.Result result) {
    if (result.trialNanos == Entry.Result.NO_TRIAL) {
      return false;
    }
    result.trialNanos -= hitCost(result.plan);
    if (result.trialNanos >= 0) {
      return false;
    }
    standings.note(key.hashCode(), result.plan.account().totalCost + RUN_NANOS);
    return true;
  }

  private long standingOf(Key key) {
    return standings.noted(key.hashCode());
  }
}
