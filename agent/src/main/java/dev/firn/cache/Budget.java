package dev.firn.cache;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/**
 * Limits the time that Firn spends on its own SQL in the hope of later hits: a fiftieth of the time
 * that passes, and half of what hits have saved. Without a minimum cost there is no limit.
 */
final class Budget {
  private static final long MOST = Duration.ofSeconds(4).toNanos();
  private static final int SHARE_OF_TIME = 50;

  private final boolean limited;
  private final LongAdder balance = new LongAdder();
  private long accruedAt = System.nanoTime();

  Budget(boolean limited) {
    this.limited = limited;
    balance.add(MOST);
  }

  boolean allowsWork() {
    return !limited || balance.sum() > 0;
  }

  /** Shapes that never return leave half of the budget to those that do. */
  boolean allowsAnalysis(boolean firstSighting) {
    return !limited || balance.sum() > (firstSighting ? MOST / 2 : 0);
  }

  void saved(long nanos) {
    balance.add(nanos / 2);
  }

  void spend(long nanos) {
    balance.add(-nanos);
  }

  void spendSince(long start) {
    spend(System.nanoTime() - start);
  }

  /** Called by one thread, about once a second. */
  void accrue() {
    long now = System.nanoTime();
    long old = balance.sum();
    long fresh = Math.max(-MOST, Math.min(MOST, old + (now - accruedAt) / SHARE_OF_TIME));
    balance.add(fresh - old);
    accruedAt = now;
  }
}
