package dev.firn.model;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the executions of one query shape, for the metrics and the history alike. */
@SuppressWarnings("EnumOrdinal") // Only to index its own table.
public final class Tally {
  static final int FAILURES = 0;
  static final int SAVED_NANOS = 1;
  static final int REPEAT_NANOS = 2;
  static final int OTHER_NANOS = 3;

  /** Only the lower tiers are counted: the reasons tell the result cache's and the database's. */
  static final int BY_TIER = 4;

  static final int BY_REASON = BY_TIER + Tier.values().length;
  static final int BY_BUCKET = BY_REASON + Reason.values().length;
  static final int SIZE = BY_BUCKET + Buckets.COUNT;

  /** Each is made at its first use, since a shape uses few. */
  private final AtomicReferenceArray<@Nullable LongAdder> counters =
      new AtomicReferenceArray<>(SIZE);

  /** Racy: after a lost update a quicker execution passes for the slowest once. */
  private long slowestNanos;

  public void count(Execution execution) {
    long nanos = execution.durationNanos;
    Reason reason = execution.reason;
    add(BY_REASON + reason.ordinal(), 1);
    add(BY_BUCKET + Buckets.of(nanos), 1);
    boolean repeat = reason == Reason.OBSERVE_MODE || reason == Reason.VERIFY;
    add(repeat ? REPEAT_NANOS : OTHER_NANOS, nanos);
    if (execution.savedNanos > 0) {
      add(SAVED_NANOS, execution.savedNanos);
    }
    if (execution.tier != Tier.RESULT && execution.tier != Tier.DATABASE) {
      add(BY_TIER + execution.tier.ordinal(), 1);
    }
    if (execution.failure != null) {
      add(FAILURES, 1);
    }
    if (nanos > slowestNanos) {
      slowestNanos = nanos;
    }
  }

  public boolean isSlowest(Execution counted) {
    return counted.durationNanos >= slowestNanos;
  }

  public Counted read() {
    long[] sums = new long[SIZE];
    for (int i = 0; i < SIZE; i++) {
      LongAdder counter = counters.get(i);
      sums[i] = counter == null ? 0 : counter.sum();
    }
    return new Counted(sums);
  }

  private void add(int index, long amount) {
    LongAdder counter = counters.get(index);
    (counter == null ? create(index) : counter).add(amount);
  }

  private LongAdder create(int index) {
    LongAdder fresh = new LongAdder();
    return Objects.requireNonNullElse(counters.compareAndExchange(index, null, fresh), fresh);
  }
}
