package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firn.log.Faults;
import dev.firn.model.SharedStats;
import dev.firn.model.SharedStats.Event;
import dev.firn.telemetry.thread.Daemons;
import dev.firn.vendor.Bytes;
import dev.firn.vendor.Fleet;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.XAddParams;

/**
 * One database's channel: a stream of Redis, whose entries each hold the messages that had piled up
 * at one sender. Unlike a subscription it has a backlog, for a JVM that starts or was cut off.
 */
final class Stream implements Fleet.Channel {

  private static final Duration LIFE = Duration.ofDays(1);
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(5);
  private static final int TICKS_PER_RENEWAL = 60;
  private static final int MAX_WAITING_BYTES = 1 << 20;

  /** All that may wait, with room for each message's length and for the seal. */
  private static final int MAX_BATCH_BYTES = 2 * MAX_WAITING_BYTES;

  private static final byte[] FIELD = "m".getBytes(US_ASCII);

  private final long self = UUID.randomUUID().getLeastSignificantBits();
  private final BlockingQueue<byte[]> outbox = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private final WeakReference<Fleet.Listener> listener;
  private final Redis redis;
  private final Seal seal;
  private final SharedStats stats;
  private final byte[] name;
  private final byte[] office;
  private final Runnable alarm;
  private final Tail tail;
  private volatile List<Thread> threads = List.of();
  private int ticksUntilRenewal;
  private long usedAt = System.nanoTime();
  private volatile boolean used = true;
  private volatile boolean awake;
  private volatile boolean closed;
  private volatile boolean current;

  Stream(
      Redis redis,
      Seal seal,
      SharedStats stats,
      Object database,
      Fleet.Listener listener,
      Runnable alarm) {
    this.redis = redis;
    this.seal = seal;
    this.stats = stats;
    this.listener = new WeakReference<>(listener);
    this.name = seal.name("stream", database);
    this.office = seal.name("office", database);
    this.alarm = alarm;
    this.tail = new Tail(name, MAX_BATCH_BYTES, this::hear);
  }

  @Override
  public void send(byte[] message) {
    use();
    if (isOpen() && room.tryAcquire(message.length)) {
      outbox.add(message);
    } else {
      stats.add(Event.MESSAGE_LOST, 1);
    }
  }

  @Override
  public void use() {
    if (!used) {
      used = true;
      if (!awake) {
        alarm.run();
      }
    }
  }

  @Override
  public boolean isOpen() {
    return !closed && redis.isConnected();
  }

  @Override
  public boolean isCurrent() {
    return awake && current;
  }

  boolean isAbandoned() {
    return listener.refersTo(null);
  }

  boolean isAsleep() {
    return !awake && !used;
  }

  /** Called by the keeper's thread. A server's earlier run is never used again, and so sleeps. */
  void keep() {
    if (used) {
      used = false;
      usedAt = System.nanoTime();
    }
    if (System.nanoTime() - usedAt > LONGEST_IDLE.toNanos()) {
      sleep();
    } else if (awake) {
      tick();
    } else if (threads.stream().noneMatch(Thread::isAlive)) {
      wake();
    }
  }

  private void wake() {
    awake = true;
    current = false;
    threads =
        List.of(
            Daemons.create("shared-sender", () -> repeat(this::sendWaiting)),
            Daemons.create("shared-listener", this::follow));
    threads.forEach(Thread::start);
  }

  private void tick() {
    if (--ticksUntilRenewal < 0) {
      Long renewed = redis.ask(jedis -> jedis.pexpire(name, LIFE.toMillis()));
      ticksUntilRenewal = renewed == null || renewed == 0 ? 0 : TICKS_PER_RENEWAL;
    }
    Fleet.Listener alive = listener.get();
    if (alive != null) {
      alive.tick(term -> Boolean.TRUE.equals(redis.ask(jedis -> stand(jedis, term))));
    }
  }

  private void sleep() {
    awake = false;
    threads.forEach(Thread::interrupt);
  }

  void close() {
    closed = true;
    sleep();
  }

  void awaitEnd() {
    threads.forEach(thread -> Daemons.await(thread, Tail.LONGEST_WAIT.multipliedBy(2)));
  }

  private boolean stand(UnifiedJedis jedis, Duration term) {
    byte[] me = Long.toHexString(self).getBytes(US_ASCII);
    return jedis.set(office, me, SetParams.setParams().nx().px(term.toMillis())) != null
        || (Arrays.equals(me, jedis.getrange(office, 0, me.length))
            && jedis.pexpire(office, term.toMillis()) == 1);
  }

  private interface Step {
    void take() throws InterruptedException;
  }

  private void repeat(Step step) {
    try {
      while (awake && !closed) {
        try {
          step.take();
        } catch (RuntimeException | OutOfMemoryError e) {
          Faults.report("shared", e);
          Thread.sleep(Tail.LONGEST_WAIT.toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sendWaiting() throws InterruptedException {
    List<byte[]> messages = new ArrayList<>(List.of(outbox.take()));
    outbox.drainTo(messages);
    messages.forEach(message -> room.release(message.length));
    Bytes batch = new Bytes().putLong(self);
    messages.forEach(batch::put);
    Map<byte[], byte[]> entry = Map.of(FIELD, seal.close(name, batch.toArray()));
    XAddParams trimmed = XAddParams.xAddParams().maxLen(BACKLOG).approximateTrimming();
    boolean sent = redis.ask(jedis -> jedis.xadd(name, trimmed, entry)) != null;
    stats.add(sent ? Event.MESSAGE_SENT : Event.MESSAGE_LOST, messages.size());
  }

  private void follow() {
    try {
      repeat(this::listen);
    } finally {
      tail.close();
    }
  }

  private void listen() throws InterruptedException {
    Boolean atEnd = redis.use(client -> tail.read(client, current));
    if (atEnd == null) {
      current = false;
      Thread.sleep(RETRY.toMillis());
    } else if (atEnd) {
      current = true;
    }
  }

  private void hear(byte[] sealed) {
    ByteBuffer batch = seal.open(name, sealed);
    Fleet.Listener alive = listener.get();
    if (batch == null) {
      stats.add(Event.MESSAGE_INVALID, 1);
    } else if (alive != null && batch.getLong() != self) {
      while (batch.hasRemaining()) {
        alive.hear(ByteBuffer.wrap(Objects.requireNonNull(Bytes.bytes(batch))));
        stats.add(Event.MESSAGE_RECEIVED, 1);
      }
    }
  }
}
