package dev.firn.jdbc;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The threads that were inside a driver as Firn came. No advice tells when such a call commits, so
 * until all are out of it, no staleness bound may hide a commit.
 */
final class Stragglers {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Drivers drivers;

  Stragglers(Drivers drivers) {
    this.drivers = drivers;
  }

  /** Must be called once the hooks are in place, or a call could begin unseen after it. */
  void find() {
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (mayCommit(stack)) {
                threads.add(thread);
              }
            });
  }

  /** A thread that begins a call has ended the one before. */
  void callBegins() {
    threads.remove(Thread.currentThread());
  }

  boolean areGone() {
    threads.removeIf(thread -> !mayCommit(thread.getStackTrace()));
    return threads.isEmpty();
  }

  private boolean mayCommit(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .anyMatch(
            frame ->
                frame.getMethodName().matches("commit|execute.*|setAutoCommit")
                    && drivers.isOfAVendor(frame.getClassName()));
  }
}
