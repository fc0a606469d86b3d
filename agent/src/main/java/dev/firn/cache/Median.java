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

  void lower() {
    long old = nanos;
    nanos = old - old / (2 * STEPS);
  }
}
