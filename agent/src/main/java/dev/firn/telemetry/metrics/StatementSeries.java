package dev.firn.telemetry.metrics;

import dev.firn.model.Counted;
import dev.firn.model.Outcome;
import dev.firn.model.Query;
import dev.firn.model.Tally;

/** The totals of the statements that share a fingerprint. */
final class StatementSeries {
  private static final Outcome[] OUTCOMES = Outcome.values();
  private static final long[] BOUNDS =
      Histogram.boundsInMicros(100, 1_000, 5_000, 25_000, 100_000, 500_000, 2_500_000, 10_000_000);

  final Tally tally = new Tally();
  final Histogram histogram = new Histogram(BOUNDS);
  private final Query query;

  // Guarded by the scrape's lock. Comparing counts there keeps a shared write off the query path.
  private long countWhenLastSeen;
  private long lastSeenNanos;

  StatementSeries(Query query, long nowNanos) {
    this.query = query;
    lastSeenNanos = nowNanos;
  }

  /** For how long scrapes have seen no new execution. */
  long idleNanos(long nowNanos) {
    return nowNanos - lastSeenNanos;
  }

  void addTo(Scrape scrape, long nowNanos) {
    Labels labels = Labels.of("fingerprint", query.id());
    scrape.add(
        Family.STATEMENT_INFO,
        labels
            .and("operation", query.operation())
            .and("table", query.table())
            .and("sql", query.text()),
        1);
    Counted counted = tally.read();
    long total = 0;
    for (Outcome outcome : OUTCOMES) {
      long count = counted.executions(outcome);
      total += count;
      if (count > 0 || outcome == Outcome.HIT) {
        scrape.add(Family.STATEMENT_EXECUTIONS, labels.and("outcome", outcome.label()), count);
      }
    }
    histogram.addTo(
        scrape,
        Family.STATEMENT_DURATION,
        labels,
        i -> upTo(i, counted) - upTo(i - 1, counted),
        counted.nanos());
    scrape.add(Family.STATEMENT_ERRORS, labels, counted.failures());
    scrape.add(Family.STATEMENT_SAVED, labels, Scrape.seconds(counted.savedNanos()));
    if (total != countWhenLastSeen) {
      countWhenLastSeen = total;
      lastSeenNanos = nowNanos;
    }
  }

  private static long upTo(int bucket, Counted counted) {
    return bucket < 0
        ? 0
        : counted.within(bucket < BOUNDS.length ? BOUNDS[bucket] : Long.MAX_VALUE);
  }
}
