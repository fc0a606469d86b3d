package dev.firn.benchmark.race;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/**
 * What contestants scored while taking turns. A machine's speed drifts by more than most of the
 * differences measured here, so all get many short turns, in an order that changes every round.
 */
public final class Turns<C, S> {
  public interface Turn<C, S> {
    S take(C contestant) throws Exception;
  }

  private final Map<C, List<S>> scores = new HashMap<>();

  private Turns() {}

  public static <C, S> Turns<C, S> take(int rounds, List<C> contestants, Turn<C, S> turn)
      throws Exception {
    Turns<C, S> turns = new Turns<>();
    List<C> order = new ArrayList<>(contestants);
    Random random = new Random(1);
    for (int round = 0; round < rounds; round++) {
      Collections.shuffle(order, random);
      for (C contestant : order) {
        S score = turn.take(contestant);
        turns.scores.computeIfAbsent(contestant, first -> new ArrayList<>()).add(score);
      }
    }
    return turns;
  }

  public double median(C contestant, ToDoubleFunction<S> figure) {
    double[] sorted = sorted(contestant, figure);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** How far the median may be off, at about 95% confidence: the notch of a box plot. */
  public double margin(C contestant, ToDoubleFunction<S> figure) {
    double[] sorted = sorted(contestant, figure);
    double middleHalf = sorted[sorted.length * 3 / 4] - sorted[sorted.length / 4];
    return 1.58 * middleHalf / Math.sqrt(sorted.length);
  }

  public double sum(C contestant, ToDoubleFunction<S> figure) {
    return of(contestant).stream().mapToDouble(figure).sum();
  }

  private double[] sorted(C contestant, ToDoubleFunction<S> figure) {
    return of(contestant).stream().mapToDouble(figure).sorted().toArray();
  }

  private List<S> of(C contestant) {
    return Objects.requireNonNull(scores.get(contestant));
  }
}
