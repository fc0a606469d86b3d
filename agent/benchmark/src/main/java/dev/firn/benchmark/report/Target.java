package dev.firn.benchmark.report;

import dev.firn.it.harness.Metrics;

/** A bound that a figure should keep to. */
public record Target(double bound, boolean upper) {
  /** Below this share of hits, a timing is not that of a hit. */
  private static final double ALL_HITS = 0.99;

  public static Target atMost(double bound) {
    return new Target(bound, true);
  }

  public static Target atLeast(double bound) {
    return new Target(bound, false);
  }

  public String verdict(double figure) {
    return (upper ? figure <= bound : figure >= bound) ? "met" : "missed";
  }

  /** The verdict on a figure that counts only if the executions behind it were hits. */
  public String verdictOnHits(double figure, Metrics executions) {
    return executions.hits() > ALL_HITS * executions.executions()
        ? verdict(figure)
        : "missed: " + Figures.reasons(executions);
  }

  @Override
  public String toString() {
    return (upper ? "at most " : "at least ") + Figures.number(bound);
  }
}
