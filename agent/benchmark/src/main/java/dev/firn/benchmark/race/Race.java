package dev.firn.benchmark.race;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One case: runners warm up, take timed turns, and must then agree on what they read. */
public final class Race {
  private static final int WARM_UP_ROUNDS = 4;
  private static final double WARM_UP_SECONDS = 0.35;
  private static final int ROUNDS = 25;
  private static final Duration WINDOW = Duration.ofMillis(50);
  private static final int CALLS_COMPARED = 3;

  private final int rounds;
  private final List<Runner> runners;
  private final Turns<Runner, Window> warmUp;

  private Race(Plan plan, List<Runner> runners) throws Exception {
    this.rounds = plan.rounds(ROUNDS);
    this.runners = runners;
    Duration window = plan.seconds(WARM_UP_SECONDS);
    warmUp = Turns.take(WARM_UP_ROUNDS, runners, runner -> runner.time(window, Long.MAX_VALUE));
  }

  public static Race warmUp(Plan plan, Runner... runners) throws Exception {
    return new Race(plan, List.of(runners));
  }

  public Turns<Runner, Window> forEqualTime() throws Exception {
    return Turns.take(rounds, runners, runner -> runner.time(WINDOW, Long.MAX_VALUE));
  }

  /** Every turn has as many calls as the slowest runner fits into a window. */
  public Turns<Runner, Window> forEqualCalls() throws Exception {
    double slowest =
        runners.stream().mapToDouble(r -> warmUp.median(r, Window::micros)).max().orElseThrow();
    long calls = (long) Math.ceil(WINDOW.toNanos() / 1e3 / slowest);
    return Turns.take(rounds, runners, runner -> runner.time(Duration.ofHours(1), calls));
  }

  /** Call this after the turns, so that it is the cached answers that are compared. */
  public static void requireSameData(Runner... runners) throws Exception {
    Map<String, Long> digests = new LinkedHashMap<>();
    for (Runner runner : runners) {
      digests.put(runner.name(), runner.digest(CALLS_COMPARED));
    }
    if (Set.copyOf(digests.values()).size() > 1) {
      throw new IllegalStateException("The contestants read different data: " + digests);
    }
  }
}
