package dev.firn.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a {@link Tally} had come to at one moment. */
@SuppressWarnings("EnumOrdinal") // Only to index the tally's table.
public final class Counted {
  public static final Counted NOTHING = new Counted(new long[Tally.SIZE]);

  private static final List<Reason> REASONS = List.of(Reason.values());

  private final long[] sums;

  Counted(long[] sums) {
    this.sums = sums;
  }

  public long executions() {
    return Arrays.stream(sums, Tally.BY_REASON, Tally.BY_BUCKET).sum();
  }

  public long executions(Reason reason) {
    return sums[Tally.BY_REASON + reason.ordinal()];
  }

  public long executions(Outcome outcome) {
    return REASONS.stream().filter(r -> r.outcome() == outcome).mapToLong(this::executions).sum();
  }

  /** Those that applied at all. */
  public Map<Reason, Long> reasons() {
    Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
    REASONS.stream().filter(r -> executions(r) > 0).forEach(r -> reasons.put(r, executions(r)));
    return Collections.unmodifiableMap(reasons);
  }

  /** Those that answered at all. */
  public Map<Tier, Long> tiers() {
    Map<Tier, Long> tiers = new EnumMap<>(Tier.class);
    for (Tier tier : Tier.values()) {
      tiers.put(tier, sums[Tally.BY_TIER + tier.ordinal()]);
    }
    tiers.values().removeIf(count -> count <= 0);
    return Collections.unmodifiableMap(tiers);
  }

  public long failures() {
    return sums[Tally.FAILURES];
  }

  public long nanos() {
    return repeatNanos() + sums[Tally.OTHER_NANOS];
  }

  /** Spent in executions that went to the database although they would have hit. */
  public long repeatNanos() {
    return sums[Tally.REPEAT_NANOS];
  }

  public long savedNanos() {
    return sums[Tally.SAVED_NANOS];
  }

  public long inBucket(int bucket) {
    return sums[Tally.BY_BUCKET + bucket];
  }

  /** How many took at most this long, which must be one of the {@link Buckets}' bounds. */
  public long within(long nanos) {
    return IntStream.rangeClosed(0, Buckets.of(nanos)).mapToLong(this::inBucket).sum();
  }

  /** The duration that this share of the executions stayed within. */
  public long percentileNanos(double share) {
    double rank = share * within(Long.MAX_VALUE);
    for (int bucket = 0; bucket < Buckets.COUNT; bucket++) {
      long count = inBucket(bucket);
      if (count > 0 && rank <= (double) count) {
        long lower = Buckets.upperNanos(bucket - 1);
        return lower + (long) (rank / count * (Buckets.upperNanos(bucket) - lower));
      }
      rank -= (double) count;
    }
    return 0;
  }

  public Counted plus(Counted other) {
    return with(other, 1);
  }

  public Counted minus(Counted other) {
    return with(other, -1);
  }

  private Counted with(Counted other, int sign) {
    return new Counted(
        IntStream.range(0, Tally.SIZE).mapToLong(i -> sums[i] + sign * other.sums[i]).toArray());
  }
}
