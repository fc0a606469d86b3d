package dev.firn.history;

import java.time.Instant;

/** Turns readings of {@link System#nanoTime} into times of day. */
final class Clock {
  final Instant start = Instant.now();

  /** Reckoned back from now, so that it stays right when the machine's clock is set. */
  Instant at(long nanos) {
    return Instant.now().minusNanos(System.nanoTime() - nanos);
  }
}
