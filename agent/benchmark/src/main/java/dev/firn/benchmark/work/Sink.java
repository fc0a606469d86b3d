package dev.firn.benchmark.work;

import org.jspecify.annotations.Nullable;

/** Takes the values that a call reads, so that the compiler cannot drop the reading. */
public final class Sink {
  private final boolean hashing;
  private long hash;

  @SuppressWarnings("UnusedVariable") // The store makes the value escape.
  private @Nullable Object last;

  private Sink(boolean hashing) {
    this.hashing = hashing;
  }

  /** For timed calls, where hashing would cost more than a hit does. */
  public static Sink discarding() {
    return new Sink(false);
  }

  public static Sink hashing() {
    return new Sink(true);
  }

  public long hash() {
    return hash;
  }

  void take(long value) {
    if (hashing) {
      take(Long.toString(value));
    } else {
      hash += value;
    }
  }

  void take(@Nullable Object value) {
    if (hashing) {
      hash = 31 * hash + String.valueOf(value).hashCode();
    } else {
      last = value;
    }
  }
}
