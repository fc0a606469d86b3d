package dev.firn.queue;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.config.QueueSettings;
import dev.firn.model.Execution;
import dev.firn.sql.Sql;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Driver;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One statement's way through the queue: {@link #await}, and then always {@link #end}. */
public final class Ticket {
  /** How soon a waiter notices a closed connection, or a changed time-out. */
  private static final long CHECK_EVERY = Duration.ofMillis(100).toNanos();

  private static final String TIMED_OUT = "HYT00";
  private static final String CANCELLED = "HY008";

  // Guarded by the line.
  boolean hasPlace;
  long enteredAt;

  private final Client client;
  private final Driver driver;
  private final Connection connection;
  private final Statement statement;
  private final Sql sql;
  private final CountDownLatch woken = new CountDownLatch(1);
  private volatile boolean cancelled;
  private long queuedNanos;
  private @Nullable SQLException refusal;
  private boolean timedOut;

  public Ticket(Client client, Driver driver, Connection connection, Statement statement, Sql sql) {
    this.client = client;
    this.driver = driver;
    this.connection = connection;
    this.statement = statement;
    this.sql = sql;
  }

  /**
   * Waits until the statement may run, or is refused.
   *
   * @param nested whether this thread is inside another statement
   * @param execution null while an unknown driver's call has no record
   */
  public void await(boolean nested, @Nullable Execution execution) {
    client.starting();
    if (!Effect.needsPlace(sql) || client.line.tryEnter(this)) {
      return;
    }
    if (nested || client.holds(driver, connection) || client.queue.isThisThreadAHolder()) {
      client.line.enter(this);
      return;
    }
    long start = System.nanoTime();
    if (execution != null) {
      execution.queuedNanos = Execution.IN_QUEUE;
    }
    try {
      client.setRunning(false);
      client.queue.waiting.put(statement, this);
      client.line.join(this);
      refusal = waitSince(start);
    } finally {
      client.queue.waiting.remove(statement, this);
      client.setRunning(true);
      queuedNanos = System.nanoTime() - start;
      if (execution != null) {
        describe(execution);
      }
    }
    if (refusal != null) {
      client.line.leave(this);
    }
  }

  /** What the call must throw instead of running. */
  public @Nullable SQLException refusal() {
    return refusal;
  }

  public void describe(Execution execution) {
    execution.queuedNanos = queuedNanos;
    execution.queueTimedOut = timedOut;
  }

  /**
   * Gives the statement's place up.
   *
   * @param cursor its result, if the server may still be working on that
   */
  public void end(boolean failed, @Nullable ResultSet cursor) {
    client.line.leave(this);
    if (refusal == null) {
      client.ran(driver, connection, sql, failed, cursor);
    }
    client.setRunning(false);
  }

  void wake() {
    woken.countDown();
  }

  void cancel() {
    cancelled = true;
    wake();
  }

  private @Nullable SQLException waitSince(long start) {
    try {
      long ownTimeout = SECONDS.toNanos(statement.getQueryTimeout());
      for (long left = timeLeft(start, ownTimeout);
          !woken.await(Math.min(left, CHECK_EVERY), NANOSECONDS);
          left = timeLeft(start, ownTimeout)) {
        if (statement.isClosed() || connection.isClosed()) {
          return null; // The driver refuses it in its own words.
        }
        if (left <= 0) {
          return timeOut(System.nanoTime() - start, ownTimeout);
        }
      }
      return cancelled ? cancellation() : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new SQLException("The thread was interrupted in Firn's queue", CANCELLED, e);
    } catch (SQLException closed) {
      return null;
    }
  }

  private long timeLeft(long start, long ownTimeout) {
    long limit = Math.min(orNever(ownTimeout), orNever(client.queue.settings.timeout().toNanos()));
    return limit - (System.nanoTime() - start);
  }

  private static long orNever(long timeout) {
    return timeout > 0 ? timeout : Long.MAX_VALUE;
  }

  private SQLException timeOut(long waited, long ownTimeout) {
    timedOut = true;
    QueueSettings settings = client.queue.settings;
    return new SQLTimeoutException(
        "The statement was not sent: it reached "
            + (waited >= orNever(ownTimeout) ? "its query time-out" : "firn.queue.timeout")
            + " after "
            + NANOSECONDS.toMillis(waited)
            + " ms in Firn's queue, where firn.queue.limit is "
            + settings.limit(),
        TIMED_OUT);
  }

  private SQLException cancellation() {
    return driver instanceof CachingDriver known
        ? known.cancellation()
        : new SQLException("The statement was cancelled in Firn's queue", CANCELLED);
  }
}
