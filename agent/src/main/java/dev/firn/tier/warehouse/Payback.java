package dev.firn.tier.warehouse;

/**
 * Decides when a table is worth copying. A copy is bought with what earlier ones have saved the
 * database. Otherwise it is a bet, made once the table has stayed unchanged while its scans took as
 * long as a copy would; each bet that has not paid back doubles that wait.
 */
final class Payback {
  /** One slow scan may be the only one. */
  private static final int LEAST_SCANS = 2;

  private static final int MOST_DOUBLINGS = 20;

  /** Savings from long ago say little of the next copy. */
  private static final int MOST_COPIES_SAVED_UP = 2;

  /** The database's time that copies have saved, less what they took. */
  private long balance;

  private long lastCopyNanos;

  // Since the table last changed or was copied
  private long scanNanos;
  private int scans;

  void scanned(long nanos) {
    scanNanos += nanos;
    scans++;
  }

  void tableChanged() {
    scanNanos = 0;
    scans = 0;
  }

  void copied(long nanos) {
    balance -= nanos;
    lastCopyNanos = nanos;
    tableChanged();
  }

  void saved(long nanos) {
    balance = Math.min(balance + nanos, MOST_COPIES_SAVED_UP * lastCopyNanos);
  }

  boolean isScannedAgain() {
    return scans > 0;
  }

  boolean allowsCopy(long estimatedNanos) {
    long cost = Math.max(1, Math.max(estimatedNanos, lastCopyNanos));
    if (scans < LEAST_SCANS) {
      return false;
    }
    long lostBets = Math.max(0, -Math.floorDiv(balance, cost));
    return balance >= cost || scanNanos >> Math.min(lostBets, MOST_DOUBLINGS) >= cost;
  }
}
