package dev.firn.telemetry.metrics;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** A histogram of durations that does its own counting. */
final class Latencies {
  final Histogram histogram;

  private final Counts buckets;
  private final LongAdder totalNanos = new LongAdder();

  Latencies(long[] bounds) {
    histogram = new Histogram(bounds);
    buckets = new Counts(bounds.length + 1);
  }

  static long[] boundsInMicros(long... micros) {
    return LongStream.of(micros).map(bound -> bound * 1_000).toArray();
  }

  void observe(long nanos) {
    buckets.increment(histogram.bucketOf(nanos));
    totalNanos.add(nanos);
  }

  long totalNanos() {
    return totalNanos.sum();
  }

  void addTo(Scrape scrape, Family family, Labels labels) {
    histogram.addTo(scrape, family, labels, buckets::get, totalNanos());
  }
}
