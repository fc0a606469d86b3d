package dev.firn.cache;

import dev.firn.vendor.Proof;
import dev.firn.vendor.Sharing;

/** One database, however many URLs, users and connections lead to it. */
final class Database {
  /** The first probe reads the whole catalog. A guess that is too low brings more to correct it. */
  private static final long FIRST_GUESS_NANOS = 1_000;

  private static final int CLAIMS_PER_STORE = 20;
  private static final int CLAIMS_PER_HIT = 10_000;

  final Ledger ledger;
  final Proof proof;
  final SharedProbes probes;

  /**
   * How many more commits are worth a round trip to attribute. A stored result buys a few and a hit
   * many, so commits are left alone where nothing hits. Racy, like all accounts here.
   */
  private volatile int claimsLeft;

  private final Median probeTime = new Median();

  Database(Ledger ledger, Proof proof) {
    this.ledger = ledger;
    this.proof = proof;
    this.probes = new SharedProbes(ledger.proven);
  }

  void stored(boolean takesAll) {
    allowClaims(takesAll ? Integer.MAX_VALUE : CLAIMS_PER_STORE);
  }

  void hit() {
    allowClaims(CLAIMS_PER_HIT);
  }

  private void allowClaims(int count) {
    if (claimsLeft < count) {
      claimsLeft = count;
    }
  }

  /** An unexplained commit would cost every JVM of the fleet its results, whatever hits here. */
  boolean owesClaims() {
    Sharing sharing = proof.sharing();
    return sharing != null && sharing.needsClaims();
  }

  boolean takeClaim() {
    int left = claimsLeft;
    if (left > 0) {
      claimsLeft = left - 1;
    }
    return left > 0;
  }

  long probeNanos() {
    return probeTime.nanos();
  }

  void probed(long nanos) {
    probeTime.add(probeNanos() == 0 ? FIRST_GUESS_NANOS : nanos);
  }

  /** An estimate that is too high keeps results out, and so the probes that would correct it. */
  void doubtProbeTime() {
    probeTime.nudgeDown();
  }
}
