package dev.firn.model;

/** What all executions have come to. */
public record Totals(
    long executions, long hits, long wouldHits, long failures, long nanos, long savedNanos) {
  public static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0);

  public Totals plus(Totals more) {
    return new Totals(
        executions + more.executions,
        hits + more.hits,
        wouldHits + more.wouldHits,
        failures + more.failures,
        nanos + more.nanos,
        savedNanos + more.savedNanos);
  }
}
