package dev.firn.tier.shared;

import dev.firn.log.Faults;
import dev.firn.log.Log;
import dev.firn.model.SharedStats;
import dev.firn.telemetry.thread.Daemons;
import dev.firn.vendor.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread that connects, watches Redis and the markers, and looks after the channels. */
final class Keeper implements Fleet {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(3);
  private static final int MAX_CHANNELS = 32;

  /** Part of each entry's name, so that a new one ends them all. */
  final Marker generation;

  /** Renewed when all JVMs are to flush. In names too: it may be heard before the generation. */
  final Marker flushes;

  private final List<Stream> streams = new CopyOnWriteArrayList<>();
  private final Semaphore alarm = new Semaphore(0);
  private final CountDownLatch inUse = new CountDownLatch(1);
  private final Redis redis;
  private final Seal seal;
  private final SharedStats stats;
  private final Thread thread;
  private final boolean waitsForUse;
  private volatile boolean closed;

  /**
   * @param waitsForUse whether to connect only once the application has reached a database. TLS
   *     needs that, since it fixes the JVM's trust store, which {@code main} may yet set.
   */
  Keeper(Redis redis, Seal seal, SharedStats stats, boolean waitsForUse) {
    this.redis = redis;
    this.seal = seal;
    this.stats = stats;
    this.waitsForUse = waitsForUse;
    generation = new Marker(seal, "generation");
    flushes = new Marker(seal, "flushes");
    thread = Daemons.create("shared", this::run);
  }

  void start() {
    thread.start();
  }

  void used() {
    inUse.countDown();
  }

  @Override
  public synchronized @Nullable Channel join(Object database, Listener listener) {
    if (streams.size() >= MAX_CHANNELS) {
      streams.stream().filter(Stream::isAsleep).findFirst().ifPresent(this::drop);
    }
    if (streams.size() >= MAX_CHANNELS) {
      Log.once("channels", "the fleet hears of writes to " + MAX_CHANNELS + " databases at most");
      return null;
    }
    Stream stream = new Stream(redis, seal, stats, database, listener, alarm::release);
    streams.add(stream);
    alarm.release();
    return stream;
  }

  private void drop(Stream stream) {
    stream.close();
    streams.remove(stream);
  }

  void renew(Marker marker) {
    marker.renew();
    used();
    alarm.release();
  }

  /** Returns whether Redis has taken all that was renewed. */
  boolean awaitSent() {
    long start = System.nanoTime();
    while (!generation.isSent() || !flushes.isSent()) {
      if (System.nanoTime() - start > FLUSH_PATIENCE.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    return true;
  }

  void close() {
    closed = true;
    thread.interrupt();
    Daemons.await(thread, Duration.ofSeconds(3));
  }

  private void run() {
    try {
      if (waitsForUse) {
        inUse.await();
      }
      while (!closed) {
        keep();
        if (alarm.tryAcquire(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
          alarm.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      // This is how it ends.
    } finally {
      streams.forEach(Stream::close);
      redis.disconnect();
      redis.setPrompt(false);
      streams.forEach(Stream::awaitEnd);
    }
  }

  private void keep() {
    try {
      redis.connect();
      boolean prompt = synchronise(generation) != null && isPrompt(synchronise(flushes));
      if (prompt) {
        redis.stockAll();
      }
      redis.setPrompt(prompt && redis.isConnected());
      for (Stream stream : streams) {
        if (stream.isAbandoned()) {
          drop(stream);
        } else {
          stream.keep();
        }
      }
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      Faults.report("shared", e);
    }
  }

  /** Returns how long it took; null if it failed. */
  private @Nullable Long synchronise(Marker marker) {
    return redis.ask(
        jedis -> {
          long start = System.nanoTime();
          marker.synchronise(jedis);
          return System.nanoTime() - start;
        });
  }

  private boolean isPrompt(@Nullable Long nanos) {
    if (nanos == null) {
      return false;
    }
    redis.answeredIn(nanos);
    return nanos < Redis.PATIENCE.toNanos();
  }
}
