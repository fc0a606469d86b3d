package dev.firn.telemetry.thread;

import dev.firn.log.Faults;
import java.time.Duration;

/** Threads that neither keep the JVM alive nor hold anything of the application's. */
public final class Daemons {
  private Daemons() {}

  public static Thread create(String name, Runnable task) {
    Thread thread = new Thread(null, task, "firn-" + name, 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    thread.setUncaughtExceptionHandler((failed, fault) -> Faults.report(name, fault));
    return thread;
  }

  /** Waits for the thread to end, but no longer than given. */
  public static void await(Thread thread, Duration patience) {
    try {
      thread.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
