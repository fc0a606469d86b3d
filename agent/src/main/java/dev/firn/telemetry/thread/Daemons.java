package dev.firn.telemetry.thread;

import dev.firn.log.Faults;
import java.time.Duration;

/** Threads that neither keep the JVM alive nor hold anything of the application's. */
public final class Daemons {
  private static final ClassLoader FIRN = Daemons.class.getClassLoader();
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private Daemons() {}

  public static Thread create(String name, Runnable task) {
    Thread thread = new Thread(null, task, "firn-" + name, 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.setContextClassLoader(FIRN);
    thread.setUncaughtExceptionHandler((failed, fault) -> Faults.report(name, fault));
    return thread;
  }

  /** Interrupts the threads so named that Firn's libraries started, and never the application's. */
  public static void stopAll(String namePattern) {
    Thread[] threads = new Thread[2 * Thread.activeCount()];
    for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i].getName().matches(namePattern) && isFirns(threads[i])) {
        threads[i].interrupt();
        await(threads[i], PATIENCE);
      }
    }
  }

  /** Waits for the thread to end, but no longer than given. */
  public static void await(Thread thread, Duration patience) {
    try {
      thread.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The JDK passes on the context class loader; the SDK clears it, but leaves a handler. */
  private static boolean isFirns(Thread thread) {
    Object handler = thread.getUncaughtExceptionHandler();
    return FIRN.equals(thread.getContextClassLoader())
        || (handler != null && FIRN.equals(handler.getClass().getClassLoader()));
  }
}
