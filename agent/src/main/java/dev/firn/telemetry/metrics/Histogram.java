package dev.firn.telemetry.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.exemplars.Exemplar;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/**
 * The buckets of a histogram without their counts. Unlike the library's, they take an exemplar
 * apart from the observation, because a span gets its id later and on another thread.
 */
final class Histogram {
  private static final long EXEMPLAR_LIFE_MILLIS = 1_000;

  private final long[] bounds;
  private final AtomicReferenceArray<Exemplar> exemplars;

  Histogram(long[] bounds) {
    this.bounds = bounds;
    exemplars = new AtomicReferenceArray<>(bounds.length + 1);
  }

  static long[] boundsInMicros(long... micros) {
    return LongStream.of(micros).map(bound -> bound * 1_000).toArray();
  }

  void offerExemplar(long nanos, String traceId, String spanId, long nowMillis) {
    int bucket = bucketOf(nanos);
    Exemplar held = exemplars.get(bucket);
    if (held == null || Math.abs(nowMillis - held.getTimestampMs()) > EXEMPLAR_LIFE_MILLIS) {
      exemplars.set(
          bucket,
          new Exemplar(Scrape.seconds(nanos), nowMillis, "trace_id", traceId, "span_id", spanId));
    }
  }

  void addTo(Scrape scrape, Family family, Labels labels, IntToLongFunction counts, long nanos) {
    long count = 0;
    for (int i = 0; i <= bounds.length; i++) {
      count += counts.applyAsLong(i);
      double bound = i < bounds.length ? Scrape.seconds(bounds[i]) : Double.POSITIVE_INFINITY;
      Labels bucket = labels.and("le", Collector.doubleToGoString(bound));
      scrape.add(family, "_bucket", bucket, (double) count, exemplars.get(i));
    }
    scrape.add(family, "_count", labels, (double) count, null);
    scrape.add(family, "_sum", labels, Scrape.seconds(nanos), null);
  }

  int bucketOf(long nanos) {
    int bucket = 0;
    while (bucket < bounds.length && nanos > bounds[bucket]) {
      bucket++;
    }
    return bucket;
  }
}
