package dev.firn.telemetry.metrics;

import dev.firn.model.Execution;
import dev.firn.model.Outcome;
import dev.firn.model.Query;
import java.util.concurrent.atomic.LongAdder;

/** The totals of the statements that share a fingerprint. */
@SuppressWarnings("EnumOrdinal") // Only to index its own tables.
final class StatementSeries {
  private static final Outcome[] OUTCOMES = Outcome.values();
  private static final long[] BOUNDS =
      Latencies.boundsInMicros(100, 1_000, 5_000, 25_000, 100_000, 500_000, 2_500_000, 10_000_000);

  final Latencies latencies = new Latencies(BOUNDS);
  private final Query query;
  private final Counts executions = new Counts(OUTCOMES.length);
  private final LongAdder errors = new LongAdder();
  private final LongAdder savedNanos = new LongAdder();

  // Guarded by the scrape's lock. Comparing counts there keeps a shared write off the query path.
  private long countWhenLastSeen;
  private long lastSeenNanos;

  StatementSeries(Query query, long nowNanos) {
    this.query = query;
    lastSeenNanos = nowNanos;
  }

  void count(Execution execution) {
    executions.increment(execution.reason.outcome().ordinal());
    latencies.observe(execution.durationNanos);
    if (execution.savedNanos > 0) {
      savedNanos.add(execution.savedNanos);
    }
    if (execution.failure != null) {
      errors.increment();
    }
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
    long total = 0;
    for (Outcome outcome : OUTCOMES) {
      long count = executions.get(outcome.ordinal());
      total += count;
      if (count > 0 || outcome == Outcome.HIT) {
        scrape.add(Family.STATEMENT_EXECUTIONS, labels.and("outcome", outcome.label()), count);
      }
    }
    latencies.addTo(scrape, Family.STATEMENT_DURATION, labels);
    scrape.add(Family.STATEMENT_ERRORS, labels, errors.sum());
    scrape.add(Family.STATEMENT_SAVED, labels, Scrape.seconds(savedNanos.sum()));
    if (total != countWhenLastSeen) {
      countWhenLastSeen = total;
      lastSeenNanos = nowNanos;
    }
  }
}
