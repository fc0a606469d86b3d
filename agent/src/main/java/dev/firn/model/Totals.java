package dev.firn.model;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What all executions have come to.
 *
 * @param tiers one for each {@link Tier}, in its order
 */
public record Totals(
    long executions,
    long hits,
    long wouldHits,
    long failures,
    long nanos,
    long savedNanos,
    List<Answered> tiers) {
  public static final Totals ZERO =
      new Totals(
          0,
          0,
          0,
          0,
          0,
          0,
          Stream.of(Tier.values()).map(tier -> new Answered(tier, 0, Duration.ZERO)).toList());

  public Totals plus(Totals more) {
    return new Totals(
        executions + more.executions,
        hits + more.hits,
        wouldHits + more.wouldHits,
        failures + more.failures,
        nanos + more.nanos,
        savedNanos + more.savedNanos,
        IntStream.range(0, tiers.size())
            .mapToObj(i -> tiers.get(i).plus(more.tiers.get(i)))
            .toList());
  }
}
