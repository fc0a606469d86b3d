package dev.firn.it.harness;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Polls for a condition, with patience enough for a loaded machine. */
public final class Await {
  private Await() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    until(what, Duration.ofSeconds(90), condition);
  }

  public static void until(String what, Duration patience, Callable<Boolean> condition)
      throws Exception {
    long start = System.nanoTime();
    for (long pause = 2; !condition.call(); pause = Math.min(2 * pause, 100)) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new AssertionError("Waited " + patience.toSeconds() + " s for " + what);
      }
      Thread.sleep(pause);
    }
  }
}
