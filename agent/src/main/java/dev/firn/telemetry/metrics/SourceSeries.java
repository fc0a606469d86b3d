package dev.firn.telemetry.metrics;

import dev.firn.model.Answered;
import dev.firn.model.Execution;
import dev.firn.model.QueueLoad;
import dev.firn.model.Reason;
import dev.firn.model.ServerTier;
import dev.firn.model.Source;
import dev.firn.model.Tier;
import dev.firn.model.Totals;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The totals of one database. */
@SuppressWarnings("EnumOrdinal") // Only to index its own tables.
final class SourceSeries {
  private static final int MAX_SQL_STATES = 30;
  private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");
  private static final Tier[] TIERS = Tier.values();
  private static final Reason[] REASONS = Reason.values();
  private static final long[] BOUNDS =
      Latencies.boundsInMicros(
          1,
          5,
          25,
          100,
          250,
          500,
          1_000,
          2_500,
          5_000,
          10_000,
          25_000,
          50_000,
          100_000,
          250_000,
          500_000,
          1_000_000,
          2_500_000,
          10_000_000,
          60_000_000);

  private final Labels labels;
  private final Counts executions = new Counts(TIERS.length * REASONS.length);
  private final Latencies[] latencies = new Latencies[TIERS.length];
  private final Capped<String, LongAdder> errors = new Capped<>(MAX_SQL_STATES);
  private final LongAdder otherErrors = new LongAdder();
  private final LongAdder rowsReturned = new LongAdder();
  private final LongAdder rowsChanged = new LongAdder();
  private final LongAdder savedNanos = new LongAdder();
  private final Counts serverTiers = new Counts(ServerTier.values().length);
  private final LongAdder queuedNanos = new LongAdder();
  private final LongAdder queueTimeouts = new LongAdder();

  SourceSeries(Labels labels) {
    this.labels = labels;
    Arrays.setAll(latencies, unused -> new Latencies(BOUNDS));
  }

  static Labels labelsOf(Source source) {
    String server = source.port() == 0 ? source.host() : source.host() + ":" + source.port();
    return Labels.of("db_system", source.system())
        .and("server", server)
        .and("database", source.database());
  }

  void count(Execution execution) {
    executions.increment(index(execution.tier, execution.reason));
    latencies(execution.tier).observe(execution.durationNanos);
    countRows(execution);
    if (execution.savedNanos > 0) {
      savedNanos.add(execution.savedNanos);
    }
    if (execution.rowsChanged > 0) {
      rowsChanged.add(execution.rowsChanged);
    }
    if (execution.failure != null) {
      countError(execution.failure);
    }
    if (execution.queuedNanos > 0) {
      queuedNanos.add(execution.queuedNanos);
      queueTimeouts.add(execution.queueTimedOut ? 1 : 0);
    }
    ServerTier serverTier = execution.serverTier();
    if (serverTier != null) {
      countServerTier(serverTier);
    }
  }

  void countServerTier(ServerTier tier) {
    serverTiers.increment(tier.ordinal());
  }

  void countRows(Execution execution) {
    if (execution.rowsReturned > 0) {
      rowsReturned.add(execution.rowsReturned);
    }
  }

  Totals totals() {
    return new Totals(
        IntStream.range(0, TIERS.length * REASONS.length).mapToLong(executions::get).sum(),
        executionsFor(Reason.NONE),
        executionsFor(Reason.OBSERVE_MODE),
        otherErrors.sum() + errors.asMap().values().stream().mapToLong(LongAdder::sum).sum(),
        Arrays.stream(latencies).mapToLong(Latencies::totalNanos).sum(),
        savedNanos.sum(),
        Arrays.stream(TIERS).map(this::answeredBy).toList());
  }

  private Answered answeredBy(Tier tier) {
    long count =
        Arrays.stream(REASONS).mapToLong(reason -> executions.get(index(tier, reason))).sum();
    return new Answered(tier, count, Duration.ofNanos(latencies(tier).totalNanos()));
  }

  private long executionsFor(Reason reason) {
    return Arrays.stream(TIERS).mapToLong(tier -> executions.get(index(tier, reason))).sum();
  }

  Latencies latencies(Tier tier) {
    return latencies[tier.ordinal()];
  }

  void addTo(Scrape scrape) {
    for (Tier tier : TIERS) {
      Labels ofTier = labels.and("tier", tier.label());
      addExecutions(scrape, tier, ofTier);
      latencies(tier).addTo(scrape, Family.DURATION, ofTier);
    }
    errors
        .asMap()
        .forEach((state, n) -> scrape.add(Family.ERRORS, labels.and("sqlstate", state), n.sum()));
    scrape.add(Family.ERRORS, labels.and("sqlstate", Labels.OTHER), otherErrors.sum());
    scrape.add(Family.ROWS_RETURNED, labels, rowsReturned.sum());
    scrape.add(Family.ROWS_CHANGED, labels, rowsChanged.sum());
    scrape.add(Family.SAVED, labels, Scrape.seconds(savedNanos.sum()));
    for (ServerTier tier : ServerTier.values()) {
      long count = serverTiers.get(tier.ordinal());
      if (count > 0) {
        scrape.add(Family.SERVER_QUERIES, labels.and("server_tier", tier.label()), count);
      }
    }
  }

  void addQueue(Scrape scrape, List<QueueLoad> loads) {
    scrape.add(Family.QUEUE_RUNNING, labels, loads.stream().mapToLong(QueueLoad::running).sum());
    scrape.add(Family.QUEUE_WAITING, labels, loads.stream().mapToLong(QueueLoad::queued).sum());
    scrape.add(Family.QUEUE_WAIT, labels, Scrape.seconds(queuedNanos.sum()));
    scrape.add(Family.QUEUE_TIMEOUTS, labels, queueTimeouts.sum());
  }

  private void addExecutions(Scrape scrape, Tier tier, Labels labels) {
    for (Reason reason : REASONS) {
      long count = executions.get(index(tier, reason));
      // Hits are shown from zero, so that a hit ratio reads 0 and not "no data".
      if (count > 0 || (tier == Tier.RESULT && reason == Reason.NONE)) {
        scrape.add(
            Family.QUERIES,
            labels.and("outcome", reason.outcome().label()).and("reason", reason.label()),
            count);
      }
    }
  }

  private void countError(Execution.Failure failure) {
    String state = failure.sqlState();
    if (state != null && SQL_STATE.matcher(state).matches()) {
      errors.admit(state, new LongAdder(), otherErrors).increment();
    } else {
      otherErrors.increment();
    }
  }

  private static int index(Tier tier, Reason reason) {
    return tier.ordinal() * REASONS.length + reason.ordinal();
  }
}
