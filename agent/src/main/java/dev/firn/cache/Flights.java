package dev.firn.cache;

import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Lets many threads that miss on one key wait for one of them to ask the database. */
final class Flights {
  private static final long LONGEST_WAIT = Duration.ofSeconds(30).toNanos();
  private static final long CHECK_EVERY_MILLIS = 20;

  /** A wait must leave the statement most of its time-out. */
  private static final int SHARE_OF_TIMEOUT = 10;

  /** One thread's query, under way. */
  static final class Flight {
    private final CountDownLatch landed = new CountDownLatch(1);
    volatile boolean awaited;
  }

  private final Map<Key, Flight> flights = new ConcurrentHashMap<>();

  /** Whether each waiting statement was cancelled. The drivers' statements compare by identity. */
  private final Map<Object, AtomicBoolean> waiting = new ConcurrentHashMap<>();

  /** Returns the flight that is already under way, or null if this one now is. */
  @Nullable Flight depart(Key key, Flight own) {
    return flights.putIfAbsent(key, own);
  }

  void land(Key key, Flight own) {
    flights.remove(key, own);
    own.landed.countDown();
  }

  /** Returns whether it landed in time. Throws what the driver would, if cancelled meanwhile. */
  boolean await(Flight flight, Wire wire, Statement statement, long serverTimeout)
      throws SQLException {
    long ownTimeout = TimeUnit.SECONDS.toNanos(statement.getQueryTimeout());
    long giveUp = System.nanoTime() + Math.min(longestWait(ownTimeout), longestWait(serverTimeout));
    AtomicBoolean cancelled = new AtomicBoolean();
    waiting.put(statement, cancelled);
    flight.awaited = true;
    try {
      while (!flight.landed.await(CHECK_EVERY_MILLIS, TimeUnit.MILLISECONDS) && !cancelled.get()) {
        if (System.nanoTime() > giveUp || statement.isClosed() || !wire.transaction().isUsable()) {
          return false;
        }
      }
      if (cancelled.get()) {
        throw new ForTheApplication(wire.driver().cancellation());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      waiting.remove(statement);
    }
  }

  private static long longestWait(long timeout) {
    return timeout > 0 ? Math.min(timeout / SHARE_OF_TIMEOUT, LONGEST_WAIT) : LONGEST_WAIT;
  }

  void cancel(Object statement) {
    AtomicBoolean cancelled = waiting.isEmpty() ? null : waiting.get(statement);
    if (cancelled != null) {
      cancelled.set(true);
    }
  }
}
