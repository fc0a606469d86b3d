package dev.firn.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets a crowd of queries on one database share probes. A few threads each send their own, which is
 * quicker than waiting. In a crowd, queries gather behind a leader, whose probe is sent after they
 * all began and so counts for all. Every wait is short, and whoever is left without a proof sends a
 * probe of its own.
 */
final class SharedProbes {
  private static final int FEW = 8;
  private static final long CROWD_LASTS = Duration.ofMillis(100).toNanos();
  private static final int AT_ONCE = 2;
  private static final long PATIENCE = Duration.ofMillis(20).toNanos();

  /** So that connections that hang in a probe cost the others little. */
  private static final int LEADER_WAITS_IN_PROBES = 4;

  /** On busy cores a quick probe takes as long as its thread's wait for one. */
  private static final long LEADER_WAITS_AT_LEAST = Duration.ofMillis(2).toNanos();

  interface Probe {
    boolean send() throws SQLException;
  }

  private final Semaphore places = new Semaphore(AT_ONCE);
  private final AtomicReference<@Nullable CountDownLatch> gathering = new AtomicReference<>();
  private final Moment proven;
  private final AtomicInteger asking = new AtomicInteger();
  private volatile long crowdedAt = Moment.NEVER;

  SharedProbes(Moment proven) {
    this.proven = proven;
  }

  /** Whether there is a proof from after the horizon, by this thread's probe or by another's. */
  boolean proveSince(long horizon, long probeNanos, Probe own) throws SQLException {
    long now = System.nanoTime();
    try {
      if (asking.incrementAndGet() > FEW) {
        crowdedAt = now;
      }
      return crowdedAt > now - CROWD_LASTS ? share(horizon, probeNanos, own) : own.send();
    } finally {
      asking.decrementAndGet();
    }
  }

  private boolean share(long horizon, long probeNanos, Probe own) throws SQLException {
    if (gathering.get() == null && places.tryAcquire()) {
      return sendFromPlace(own);
    }
    CountDownLatch answered = new CountDownLatch(1);
    CountDownLatch leaders = gathering.compareAndExchange(null, answered);
    if (leaders == null) {
      long patience = Math.max(LEADER_WAITS_IN_PROBES * probeNanos, LEADER_WAITS_AT_LEAST);
      return lead(answered, Math.min(patience, PATIENCE), own);
    }
    try {
      var unused = leaders.await(PATIENCE, NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return proven.isAfter(horizon) || own.send();
  }

  private boolean lead(CountDownLatch answered, long patience, Probe own) throws SQLException {
    try {
      return awaitPlace(patience) ? sendFromPlace(own) : own.send();
    } finally {
      answered.countDown();
    }
  }

  /** Ends the gathering: a query that begins from now on may be later than the probe. */
  private boolean awaitPlace(long patience) {
    try {
      return places.tryAcquire(patience, NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      gathering.set(null);
    }
  }

  private boolean sendFromPlace(Probe own) throws SQLException {
    try {
      return own.send();
    } finally {
      places.release();
    }
  }
}
