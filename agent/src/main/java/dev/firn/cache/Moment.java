package dev.firn.cache;

import java.util.concurrent.atomic.AtomicLong;

/** When something last happened. It only moves forward. */
final class Moment extends AtomicLong {
  static final long NEVER = Long.MIN_VALUE;
  private static final long serialVersionUID = 1;

  Moment() {
    super(NEVER);
  }

  void isNow() {
    advanceTo(System.nanoTime());
  }

  void advanceTo(long time) {
    accumulateAndGet(time, Math::max);
  }

  boolean isBefore(long time) {
    return get() < time;
  }

  boolean isAfter(long time) {
    return get() > time;
  }
}
