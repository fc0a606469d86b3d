package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.vendor.Rows;

/** What is kept under a key. */
sealed interface Entry {
  /** A note that the result could not be kept, which spares trying again for a while. */
  record Refused(Reason reason, long until) implements Entry {}

  /** A result, with its basis. */
  final class Result extends Basis implements Entry {
    static final long NO_TRIAL = Long.MAX_VALUE;

    final Rows rows;

    /** Racy: any recent use will do. */
    long usedAt;

    /** When the database was asked, perhaps by another JVM. Set before it is stored. */
    long ranAt;

    /** What is left of its trial in {@link Admission}. Racy: a lost update allows one more hit. */
    long trialNanos = NO_TRIAL;

    Result(Rows rows, Plan plan, long since, long provenAt, long costNanos) {
      super(plan, since, provenAt, costNanos, System.nanoTime());
      this.rows = rows;
      this.usedAt = since;
      this.ranAt = since;
    }
  }
}
