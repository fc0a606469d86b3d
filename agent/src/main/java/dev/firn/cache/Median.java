package dev.firn.cache;

/** Follows the median of some durations, in small steps. Racy: any recent value will do. */
final class Median {
  private static final int STEPS = 16;

  private volatile long nanos;

  /** 0 until there has been a sample. */
  long nanos() {
    return nanos;
  }

  void add(long sample) {
    long old = nanos;
    long step = old / STEPS + 1;
    nanos = old == 0 ? sample : old + (sample < old ? -step : step);
  }

  /** By a five-hundredth of a step, and never back to 0. */
  void nudgeDown() {
    long old = nanos;
    if (old > 1) {
      nanos = old - old / (500 * STEPS) - 1;
    }
  }
}
