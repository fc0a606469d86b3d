package dev.firn.telemetry.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** A fixed row of counters that many threads can add to without meeting. */
final class Counts {
  private final LongAdder[] counters;

  Counts(int size) {
    counters = new LongAdder[size];
    Arrays.setAll(counters, unused -> new LongAdder());
  }

  void increment(int index) {
    counters[index].increment();
  }

  long get(int index) {
    return counters[index].sum();
  }
}
