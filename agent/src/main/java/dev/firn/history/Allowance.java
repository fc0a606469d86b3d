package dev.firn.history;

import java.time.Duration;

/**
 * A share of the passing time, of which only so much can be saved up. Not atomic: threads that race
 * overspend a little.
 */
public final class Allowance {
  private final long maxSavedNanos;
  private long spentUntil;

  public Allowance(Duration maxSaved) {
    maxSavedNanos = maxSaved.toNanos();
    spentUntil = System.nanoTime() - maxSavedNanos;
  }

  public boolean isLeft(long now) {
    return now >= spentUntil;
  }

  public void spend(long now, long nanos) {
    spentUntil = Math.max(spentUntil, now - maxSavedNanos) + nanos;
  }
}
