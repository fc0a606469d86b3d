package dev.firn.cache;

import dev.firn.vendor.Proof;

/** One database, however many URLs, users and connections lead to it. */
final class Database {
  /** The first probe reads the whole catalog. A guess that is too low brings more to correct it. */
  private static final long FIRST_GUESS_NANOS = 100_000;

  final Ledger ledger;
  final Proof proof;

  /** Until a result is stored there is nothing to protect, and commits are left alone. */
  volatile boolean hasStored;

  /** A low estimate of one probe's time. Racy: any recent value will do. */
  private volatile long probeNanos;

  Database(Ledger ledger, Proof proof) {
    this.ledger = ledger;
    this.proof = proof;
  }

  long probeNanos() {
    return probeNanos;
  }

  /** Falls fast and rises slowly, since some probes do further work and some are merely late. */
  void probed(long nanos) {
    long old = probeNanos;
    probeNanos =
        old == 0
            ? Math.min(nanos, FIRST_GUESS_NANOS)
            : nanos < old ? (old + nanos) / 2 : old + old / 64 + 1;
  }
}
