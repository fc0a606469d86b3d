package dev.firn.benchmark.race;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One case: runners warm up, take timed turns, and must then agree on what they read. */
public final class Race {
  private static final Duration WARM_UP_WINDOW = Duration.ofMillis(250);
  private static final int MOST_WARM_UP_WINDOWS = 20;
  private static final int QUIET_WINDOWS = 3;
  private static final long QUIET_COMPILER_MILLIS = 25;
  private static final int ROUNDS = 25;
  private static final Duration WINDOW = Duration.ofMillis(50);
  private static final int CALLS_COMPARED = 3;

  private final int rounds;
  private final List<Runner> runners;
  private double slowestMicros;

  private Race(Plan plan, List<Runner> runners) throws Exception {
    this.rounds = plan.rounds(ROUNDS);
    this.runners = runners;
    for (Runner runner : runners) {
      Window warm = untilCompiled(runner, plan.rounds(MOST_WARM_UP_WINDOWS));
      slowestMicros = Math.max(slowestMicros, warm.micros());
    }
  }

  public static Race warmUp(Plan plan, Runner... runners) throws Exception {
    return new Race(plan, List.of(runners));
  }

  /** For calls so slow that the compiler falls quiet before it has seen enough of them. */
  public void warmUpFurther(Duration longest, long calls) throws Exception {
    for (Runner runner : runners) {
      runner.time(longest, calls);
    }
  }

  public Turns<Runner, Window> forEqualTime() throws Exception {
    return Turns.take(rounds, runners, runner -> runner.time(WINDOW, Long.MAX_VALUE));
  }

  /** Takes turns {@link #forEqualTime}, and counts what Firn does in this runner's JVM. */
  public Heat watching(Runner firn) throws Exception {
    Metrics before = firn.jvm().metrics();
    Turns<Runner, Window> turns = forEqualTime();
    return new Heat(turns, executionsSince(firn.jvm(), before));
  }

  /** Every turn has as many calls as the slowest runner fits into a window. */
  public Turns<Runner, Window> forEqualCalls() throws Exception {
    long calls = (long) Math.ceil(WINDOW.toNanos() / 1e3 / slowestMicros);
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

  /** What Firn has counted. If that is nothing, it is not at work and its timings mean nothing. */
  public static Metrics executionsSince(Jvm firn, Metrics before) throws IOException {
    Metrics added = firn.metrics().since(before);
    if (added.executions() == 0) {
      throw new IllegalStateException("Firn saw no statement. It printed:\n" + firn.output());
    }
    return added;
  }

  /** Runs until the JIT compiler has had little to do for a while, and returns the last window. */
  private static Window untilCompiled(Runner runner, int mostWindows) throws Exception {
    int quiet = 0;
    for (int taken = 1; ; taken++) {
      long compiling = runner.compilerMillis();
      Window window = runner.time(WARM_UP_WINDOW, Long.MAX_VALUE);
      quiet = runner.compilerMillis() - compiling < QUIET_COMPILER_MILLIS ? quiet + 1 : 0;
      if (quiet == QUIET_WINDOWS || taken == mostWindows) {
        return window;
      }
    }
  }
}
