package dev.firn.telemetry.metrics;

import dev.firn.model.Answered;
import dev.firn.model.Execution;
import dev.firn.model.QueueLoad;
import dev.firn.model.Reason;
import dev.firn.model.ServerTier;
import dev.firn.model.Source;
import dev.firn.model.Sums;
import dev.firn.model.Tier;
import dev.firn.model.Totals;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;

/** The totals of one database. */
@SuppressWarnings("EnumOrdinal") // Only to index its own tables.
final class SourceSeries {
  private static final int MAX_SQL_STATES = 30;
  private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");
  private static final Tier[] TIERS = Tier.values();
  private static final Reason[] REASONS = Reason.values();
  private static final long[] BOUNDS =
      Histogram.boundsInMicros(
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

  private static final int ROWS_RETURNED = 0;
  private static final int ROWS_CHANGED = 1;
  private static final int SAVED_NANOS = 2;
  private static final int QUEUED_NANOS = 3;
  private static final int QUEUE_TIMEOUTS = 4;
  private static final int BY_SERVER_TIER = 5;
  private static final int BY_TIER = BY_SERVER_TIER + ServerTier.values().length;

  // Within each tier's part.
  private static final int NANOS = 0;
  private static final int BY_BUCKET = 1;
  private static final int BY_REASON = BY_BUCKET + BOUNDS.length + 1;
  private static final int TIER_SIZE = BY_REASON + REASONS.length;

  private final Labels labels;
  private final Sums sums = new Sums(BY_TIER + TIERS.length * TIER_SIZE);
  private final Histogram[] histograms = new Histogram[TIERS.length];
  private final Capped<String, LongAdder> errors = new Capped<>(MAX_SQL_STATES);
  private final LongAdder otherErrors = new LongAdder();

  SourceSeries(Labels labels) {
    this.labels = labels;
    Arrays.setAll(histograms, unused -> new Histogram(BOUNDS));
  }

  static Labels labelsOf(Source source) {
    String server = source.port() == 0 ? source.host() : source.host() + ":" + source.port();
    return Labels.of("db_system", source.system())
        .and("server", server)
        .and("database", source.database());
  }

  void count(Execution execution) {
    int tier = partOf(execution.tier);
    int bucket = histogram(execution.tier).bucketOf(execution.durationNanos);
    try (Sums.Stripe stripe = sums.take()) {
      stripe.add(tier + BY_REASON + execution.reason.ordinal(), 1);
      stripe.add(tier + BY_BUCKET + bucket, 1);
      stripe.add(tier + NANOS, execution.durationNanos);
      stripe.add(ROWS_RETURNED, Math.max(execution.rowsReturned, 0));
      stripe.add(ROWS_CHANGED, Math.max(execution.rowsChanged, 0));
      stripe.add(SAVED_NANOS, execution.savedNanos);
      if (execution.queuedNanos > 0) {
        stripe.add(QUEUED_NANOS, execution.queuedNanos);
        stripe.add(QUEUE_TIMEOUTS, execution.queueTimedOut ? 1 : 0);
      }
    }
    if (execution.failure != null) {
      countError(execution.failure);
    }
    ServerTier serverTier = execution.serverTier();
    if (serverTier != null) {
      countServerTier(serverTier);
    }
  }

  void countServerTier(ServerTier tier) {
    add(BY_SERVER_TIER + tier.ordinal(), 1);
  }

  void countRows(Execution execution) {
    add(ROWS_RETURNED, Math.max(execution.rowsReturned, 0));
  }

  Totals totals() {
    long[] counted = sums.read();
    List<Answered> tiers = Arrays.stream(TIERS).map(tier -> answeredBy(tier, counted)).toList();
    return new Totals(
        tiers.stream().mapToLong(Answered::executions).sum(),
        inAllTiers(BY_REASON + Reason.NONE.ordinal(), counted),
        inAllTiers(BY_REASON + Reason.OBSERVE_MODE.ordinal(), counted),
        otherErrors.sum() + errors.asMap().values().stream().mapToLong(LongAdder::sum).sum(),
        inAllTiers(NANOS, counted),
        counted[SAVED_NANOS],
        tiers);
  }

  Histogram histogram(Tier tier) {
    return histograms[tier.ordinal()];
  }

  void addTo(Scrape scrape) {
    long[] counted = sums.read();
    for (Tier tier : TIERS) {
      addTier(scrape, tier, counted);
    }
    errors
        .asMap()
        .forEach((state, n) -> scrape.add(Family.ERRORS, labels.and("sqlstate", state), n.sum()));
    scrape.add(Family.ERRORS, labels.and("sqlstate", Labels.OTHER), otherErrors.sum());
    scrape.add(Family.ROWS_RETURNED, labels, counted[ROWS_RETURNED]);
    scrape.add(Family.ROWS_CHANGED, labels, counted[ROWS_CHANGED]);
    scrape.add(Family.SAVED, labels, Scrape.seconds(counted[SAVED_NANOS]));
    for (ServerTier tier : ServerTier.values()) {
      long count = counted[BY_SERVER_TIER + tier.ordinal()];
      if (count > 0) {
        scrape.add(Family.SERVER_QUERIES, labels.and("server_tier", tier.label()), count);
      }
    }
  }

  void addQueue(Scrape scrape, List<QueueLoad> loads) {
    long[] counted = sums.read();
    scrape.add(Family.QUEUE_RUNNING, labels, loads.stream().mapToLong(QueueLoad::running).sum());
    scrape.add(Family.QUEUE_WAITING, labels, loads.stream().mapToLong(QueueLoad::queued).sum());
    scrape.add(Family.QUEUE_WAIT, labels, Scrape.seconds(counted[QUEUED_NANOS]));
    scrape.add(Family.QUEUE_TIMEOUTS, labels, counted[QUEUE_TIMEOUTS]);
  }

  private void addTier(Scrape scrape, Tier tier, long[] counted) {
    Labels ofTier = labels.and("tier", tier.label());
    int part = partOf(tier);
    for (Reason reason : REASONS) {
      long count = counted[part + BY_REASON + reason.ordinal()];
      // Hits are shown from zero, so that a hit ratio reads 0 and not "no data".
      if (count > 0 || (tier == Tier.RESULT && reason == Reason.NONE)) {
        scrape.add(
            Family.QUERIES,
            ofTier.and("outcome", reason.outcome().label()).and("reason", reason.label()),
            count);
      }
    }
    histogram(tier)
        .addTo(
            scrape,
            Family.DURATION,
            ofTier,
            i -> counted[part + BY_BUCKET + i],
            counted[part + NANOS]);
  }

  private void add(int index, long amount) {
    try (Sums.Stripe stripe = sums.take()) {
      stripe.add(index, amount);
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

  private static Answered answeredBy(Tier tier, long[] counted) {
    int part = partOf(tier);
    long count = Arrays.stream(counted, part + BY_REASON, part + TIER_SIZE).sum();
    return new Answered(tier, count, Duration.ofNanos(counted[part + NANOS]));
  }

  private static long inAllTiers(int index, long[] counted) {
    return Arrays.stream(TIERS).mapToLong(tier -> counted[partOf(tier) + index]).sum();
  }

  private static int partOf(Tier tier) {
    return BY_TIER + tier.ordinal() * TIER_SIZE;
  }
}
