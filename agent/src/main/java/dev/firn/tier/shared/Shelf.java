package dev.firn.tier.shared;

import dev.firn.log.Faults;
import dev.firn.model.SharedStats;
import dev.firn.model.SharedStats.Event;
import dev.firn.telemetry.thread.Daemons;
import dev.firn.vendor.Bytes;
import dev.firn.vendor.Rows;
import dev.firn.vendor.Sharing;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** The entries in Redis. A query fetches its own, and leaves all else to the workers. */
final class Shelf {
  private static final int MAX_SEALED_BYTES = 1 << 20;

  /** Of results that wait to be stored, by the cache's estimate of their heap. */
  private static final int MAX_WAITING_BYTES = 16 << 20;

  private static final int THREADS = 2;
  private static final int MAX_WAITING_TASKS = 256;

  /**
   * A result, with the token under which it was the answer and what the database took for it.
   *
   * @param ranAtMillis by its JVM's wall clock, which bears on its life and never on its proof
   */
  record Entry(String token, long costNanos, long ranAtMillis, Rows rows) {
    long ageNanos() {
      return TimeUnit.MILLISECONDS.toNanos(Math.max(0, System.currentTimeMillis() - ranAtMillis));
    }
  }

  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private final Redis redis;
  private final Seal seal;
  private final SharedStats stats;
  private final Duration life;
  private final ThreadPoolExecutor workers;

  Shelf(Redis redis, Seal seal, SharedStats stats, Duration life) {
    this.redis = redis;
    this.seal = seal;
    this.stats = stats;
    this.life = life;
    workers =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_TASKS),
            task -> Daemons.create("shared-worker", task));
    // A thread that a query started would hold on to the application's class loaders.
    workers.prestartAllCoreThreads();
    workers.execute(this::warmUp);
  }

  /** Loading the ciphers takes longer than a query would wait. */
  private void warmUp() {
    byte[] name = seal.name("entry", "");
    seal.open(name, seal.close(name, name));
  }

  /** Sends for an entry; null if no line is free. What it returns must be awaited. */
  @Nullable Fetch fetch(Object question) {
    byte[] name = seal.name("entry", question);
    Client client = redis.client();
    HostAndPort node = client == null ? null : client.router().apply(name);
    if (client != null && node != null) {
      Line line = client.lines().take(node);
      if (line == null) {
        workers.getQueue().offer(() -> redis.stock(client, node));
      } else if (send(client, line, name)) {
        return new Fetch(client, line, name);
      }
    }
    stats.add(Event.UNAVAILABLE, 1);
    return null;
  }

  private boolean send(Client client, Line line, byte[] name) {
    try {
      // Whatever else has been put under this name takes no time to pass over.
      line.send(new CommandArguments(Command.GETRANGE).add(name).add(0).add(MAX_SEALED_BYTES - 1));
      return true;
    } catch (JedisException e) {
      discard(client, line);
      return false;
    }
  }

  private void discard(Client client, Line line) {
    if (!workers.getQueue().offer(() -> client.lines().discardLike(line))) {
      line.close();
    }
  }

  /** A request that is under way. */
  final class Fetch {
    private final Client client;
    private final Line line;
    private final byte[] name;

    private Fetch(Client client, Line line, byte[] name) {
      this.client = client;
      this.line = line;
      this.name = name;
    }

    @Nullable Entry await(Sharing sharing) {
      byte[] sealed = reply();
      ByteBuffer content = sealed == null ? null : seal.open(name, sealed);
      if (content != null) {
        return new Entry(
            Bytes.text(content), content.getLong(), content.getLong(), sharing.read(content));
      }
      stats.add(
          sealed == null ? Event.UNAVAILABLE : sealed.length == 0 ? Event.ABSENT : Event.INVALID,
          1);
      return null;
    }

    /** A wait in vain is the last until Redis has answered the keeper in time. */
    private byte @Nullable [] reply() {
      boolean inStep = false;
      try {
        line.awaitReply(Redis.PATIENCE);
        byte[] sealed = line.string(MAX_SEALED_BYTES);
        inStep = true;
        return sealed;
      } catch (JedisDataException refused) {
        inStep = true; // As when a slot has moved, which the next store finds out too.
        return null;
      } catch (JedisException e) {
        redis.setPrompt(false);
        return null;
      } finally {
        if (inStep) {
          client.lines().giveBack(line);
        } else {
          discard(client, line);
        }
      }
    }

    void abandon() {
      discard(client, line);
    }
  }

  static boolean mayFit(Rows rows) {
    return rows.bytes() <= MAX_WAITING_BYTES;
  }

  void store(Object question, Entry entry, Sharing sharing) {
    int weight = (int) entry.rows.bytes();
    if (!room.tryAcquire(weight)) {
      stats.add(Event.NOT_STORED, 1);
    } else if (!workers.getQueue().offer(() -> writeAndRelease(question, entry, sharing))) {
      room.release(weight);
      stats.add(Event.NOT_STORED, 1);
    }
  }

  private void writeAndRelease(Object question, Entry entry, Sharing sharing) {
    try {
      stats.add(write(question, entry, sharing) ? Event.STORED : Event.NOT_STORED, 1);
    } catch (RuntimeException | OutOfMemoryError e) {
      Faults.report("shared", e);
    } finally {
      room.release((int) entry.rows.bytes());
    }
  }

  private boolean write(Object question, Entry entry, Sharing sharing) {
    Bytes content =
        new Bytes().put(entry.token).putLong(entry.costNanos).putLong(entry.ranAtMillis);
    sharing.write(entry.rows, content);
    byte[] name = seal.name("entry", question);
    byte[] sealed = seal.close(name, content.toArray());
    SetParams expiring = SetParams.setParams().px(Math.max(1, life.toMillis()));
    return sealed.length <= MAX_SEALED_BYTES
        && redis.ask(jedis -> jedis.set(name, sealed, expiring)) != null;
  }

  void close() {
    workers.shutdown();
    try {
      var unused = workers.awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
