package dev.firn.cache;

import java.time.Duration;

/** Notices a query whose results die before they have paid for themselves, and rests it. */
final class Account {
  private static final int LOSSES_PER_REVIEW = 16;
  private static final long FIRST_REST = Duration.ofSeconds(1).toNanos();
  private static final long AMPLE_LEAD = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_REST = Duration.ofMinutes(1).toNanos();

  /** Not atomic, since a hit should not pay for that: a lost update only understates the gain. */
  private long gain;

  private long loss;
  private int losses;
  private long rest = FIRST_REST;
  private volatile long restsUntil = Moment.NEVER;

  /** What the database took the last time. */
  volatile long lastCost = Long.MAX_VALUE;

  final Median usualCost = new Median();

  /** All that the database has taken. Racy: a lost update makes a run longer. */
  long totalCost;

  void ran(long nanos) {
    totalCost += nanos;
    lastCost = nanos;
    usualCost.add(nanos);
  }

  boolean isResting(long now) {
    return now < restsUntil;
  }

  void gained(long nanos) {
    // Threads that hit the same query would otherwise take this field from each other's caches.
    if (gain - loss < AMPLE_LEAD) {
      gain += nanos;
    }
  }

  /** A stored result could not be used. */
  synchronized void lost(long nanos) {
    loss += nanos;
    if (++losses < LOSSES_PER_REVIEW) {
      return;
    }
    if (loss > gain) {
      restsUntil = System.nanoTime() + rest;
      rest = Math.min(2 * rest, LONGEST_REST);
    } else {
      rest = FIRST_REST;
    }
    gain = 0;
    loss = 0;
    losses = 0;
  }
}
