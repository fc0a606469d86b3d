package dev.firn.history;

import dev.firn.history.report.Load;
import dev.firn.model.Totals;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** The load over time, from running totals that are noted about once a second. */
final class LoadChart {
  private static final int SECONDS = 300;
  private static final int MINUTES = 360;
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  /**
   * @param runningNanos all time in statements so far, those under way included
   * @param queuedNanos likewise, of waiting
   */
  record Sample(long at, Totals totals, long runningNanos, long queuedNanos) {}

  private final Deque<Sample> bySecond = new ArrayDeque<>();
  private final Deque<Sample> byMinute = new ArrayDeque<>();
  private final Clock clock;

  LoadChart(Clock clock) {
    this.clock = clock;
    Sample start = new Sample(System.nanoTime(), Totals.ZERO, 0, 0);
    bySecond.add(start);
    byMinute.add(start);
  }

  /** A statement that ends just as it is sampled is left out once, and the totals seem to fall. */
  synchronized void add(Sample raw) {
    Sample last = bySecond.getLast();
    Sample sample =
        new Sample(
            raw.at(),
            raw.totals(),
            Math.max(raw.runningNanos(), last.runningNanos()),
            Math.max(raw.queuedNanos(), last.queuedNanos()));
    append(bySecond, sample, SECONDS);
    if (sample.at() - byMinute.getLast().at() >= MINUTE) {
      append(byMinute, sample, MINUTES);
    }
  }

  synchronized List<Load> lastMinutes() {
    return between(List.copyOf(bySecond));
  }

  synchronized List<Load> lastHours() {
    return between(List.copyOf(byMinute));
  }

  private static void append(Deque<Sample> samples, Sample sample, int intervals) {
    if (samples.size() > intervals) {
      samples.removeFirst();
    }
    samples.addLast(sample);
  }

  private List<Load> between(List<Sample> samples) {
    return IntStream.range(1, samples.size())
        .mapToObj(i -> between(samples.get(i - 1), samples.get(i)))
        .toList();
  }

  private Load between(Sample from, Sample to) {
    long length = to.at() - from.at();
    return new Load(
        clock.at(from.at()),
        Duration.ofNanos(length),
        (double) (to.runningNanos() - from.runningNanos()) / length,
        (double) (to.queuedNanos() - from.queuedNanos()) / length,
        to.totals().executions() - from.totals().executions(),
        to.totals().hits() - from.totals().hits(),
        to.totals().wouldHits() - from.totals().wouldHits(),
        to.totals().failures() - from.totals().failures());
  }
}
