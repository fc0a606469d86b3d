package dev.firn.benchmark.race;

import dev.firn.it.harness.Metrics;

/** Turns of equal time, and the executions that Firn counted during them. */
public record Heat(Turns<Runner, Window> turns, Metrics executions) {
  /** The runner's median time for one call. */
  public double micros(Runner runner) {
    return turns.median(runner, Window::micros);
  }
}
