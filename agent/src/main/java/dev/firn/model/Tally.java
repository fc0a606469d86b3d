package dev.firn.model;

/** Counts the executions of one query shape, for the metrics and the history alike. */
@SuppressWarnings("EnumOrdinal") // Only to index its own table.
public final class Tally {
  static final int FAILURES = 0;
  static final int SAVED_NANOS = 1;
  static final int REPEAT_NANOS = 2;
  static final int OTHER_NANOS = 3;
  static final int BY_TIER = 4;
  static final int BY_REASON = BY_TIER + Tier.values().length;
  static final int BY_BUCKET = BY_REASON + Reason.values().length;
  static final int SIZE = BY_BUCKET + Buckets.COUNT;

  private final Sums sums = new Sums(SIZE);

  /** Racy: after a lost update a quicker execution passes for the slowest once. */
  private long slowestNanos;

  public void count(Execution execution) {
    long nanos = execution.durationNanos;
    Reason reason = execution.reason;
    boolean repeat = reason == Reason.OBSERVE_MODE || reason == Reason.VERIFY;
    try (Sums.Stripe stripe = sums.take()) {
      stripe.add(BY_REASON + reason.ordinal(), 1);
      stripe.add(BY_BUCKET + Buckets.of(nanos), 1);
      stripe.add(repeat ? REPEAT_NANOS : OTHER_NANOS, nanos);
      stripe.add(BY_TIER + execution.tier.ordinal(), 1);
      stripe.add(SAVED_NANOS, execution.savedNanos);
      if (execution.failure != null) {
        stripe.add(FAILURES, 1);
      }
    }
    if (nanos > slowestNanos) {
      slowestNanos = nanos;
    }
  }

  public boolean isSlowest(Execution counted) {
    return counted.durationNanos >= slowestNanos;
  }

  public Counted read() {
    return new Counted(sums.read());
  }
}
