package dev.firn.tier.warehouse;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.firn.log.Faults;
import dev.firn.vendor.Members;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Work on one of the engine's threads, which the thread that waits for it may give up. */
final class Task<T> {
  interface Work<T> {
    T run(Statement statement) throws SQLException, IOException;
  }

  private final Work<T> work;
  private final CompletableFuture<T> result = new CompletableFuture<>();
  private volatile boolean started;
  private @Nullable Statement running;

  Task(Work<T> work) {
    this.work = work;
  }

  void run(Connection connection) {
    started = true;
    try (Statement statement = connection.createStatement()) {
      nowRunning(statement);
      try {
        if (!result.isDone()) {
          result.complete(work.run(statement));
        }
      } finally {
        nowRunning(null);
      }
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }

  /**
   * Null if it was abandoned, or took too long. Like a driver, it is deaf to interrupts.
   *
   * @param queueNanos how much of the patience may go on waiting for a thread
   */
  @Nullable T await(long queueNanos, long patienceNanos) throws SQLException {
    long start = System.nanoTime();
    long limit = Math.min(queueNanos, patienceNanos);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(limit - (System.nanoTime() - start), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          if (!started || limit == patienceNanos) {
            abandon();
            return null;
          }
          limit = patienceNanos;
        }
      }
    } catch (CancellationException e) {
      return null;
    } catch (ExecutionException e) {
      throw Members.failure(e.getCause() == null ? e : e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void abandon() {
    result.cancel(false);
    interruptIfAbandoned();
  }

  /** Under the lock, so that it cannot hit the connection's next task. */
  synchronized void interruptIfAbandoned() {
    try {
      if (running != null && result.isCancelled()) {
        running.cancel();
      }
    } catch (SQLException e) {
      Faults.report("warehouse", e);
    }
  }

  private synchronized void nowRunning(@Nullable Statement statement) {
    running = statement;
  }
}
