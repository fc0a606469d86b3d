package dev.firn.tier.shared;

import dev.firn.config.RedisUrl;
import dev.firn.log.Log;
import dev.firn.model.SharedStats;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The client, and how well Redis answers. After a failure the whole client is made anew, which also
 * finds a new master and drops every dead connection.
 */
final class Redis {
  /** The longest that a query waits for Redis. */
  static final Duration PATIENCE = Duration.ofMillis(25);

  private final RedisUrl url;
  private final @Nullable String password;
  private final SharedStats stats;
  private final AtomicReference<@Nullable Client> client = new AtomicReference<>();
  private final AtomicBoolean prompt = new AtomicBoolean();

  /** A low estimate. Racy: any recent value will do. */
  private volatile long roundTripNanos = 200_000;

  Redis(RedisUrl url, @Nullable String password, SharedStats stats) {
    this.url = url;
    this.password = password;
    this.stats = stats;
  }

  /** Called by one thread. */
  void connect() {
    try {
      if (client.get() == null) {
        client.set(Client.open(url, password));
      }
    } catch (JedisException | IOException | GeneralSecurityException e) {
      complain(e);
    }
  }

  /** Null also if there is no connection or the command fails. */
  <T> @Nullable T ask(Function<UnifiedJedis, @Nullable T> command) {
    return use(current -> command.apply(current.jedis()));
  }

  <T> @Nullable T use(Function<Client, @Nullable T> work) {
    Client current = client.get();
    try {
      return current == null ? null : work.apply(current);
    } catch (JedisException e) {
      if (current != null && current.equals(client.get())) {
        complain(e);
        if (!concernsOneCommand(e)) {
          drop(current);
        }
      }
      return null;
    }
  }

  @Nullable Client client() {
    return client.get();
  }

  /** Sees to it that a line to this node is idle. */
  void stock(Client current, HostAndPort node) {
    try {
      if (current.equals(client.get())) {
        current.lines().stock(node);
      }
    } catch (JedisException e) {
      complain(e);
      drop(current);
    }
  }

  void stockAll() {
    Client current = client.get();
    if (current != null) {
      current.masters().get().forEach(node -> stock(current, node));
    }
  }

  private static boolean concernsOneCommand(JedisException e) {
    return e instanceof JedisDataException && codeOf(e).matches("OOM|WRONGTYPE|NOPERM");
  }

  boolean isConnected() {
    return client.get() != null;
  }

  /** Whether a query may wait for it. */
  boolean isPrompt() {
    return prompt.get();
  }

  void setPrompt(boolean isPrompt) {
    if (prompt.getAndSet(isPrompt) != isPrompt) {
      stats.up.addAndGet(isPrompt ? 1 : -1);
    }
  }

  long roundTripNanos() {
    return roundTripNanos;
  }

  /** Falls fast and rises slowly, since some answers are large and some merely late. */
  void answeredIn(long nanos) {
    long old = roundTripNanos;
    roundTripNanos = nanos < old ? (old + nanos) / 2 : old + old / 64 + 1;
  }

  void disconnect() {
    Client current = client.get();
    if (current != null) {
      drop(current);
    }
  }

  private void drop(Client failed) {
    if (client.compareAndSet(failed, null)) {
      setPrompt(false);
      failed.close();
    }
  }

  private void complain(Exception failure) {
    String cause = causeOf(failure);
    Log.once(
        "redis " + url + cause.replaceAll("\\d", ""),
        "Redis at " + url + " failed, queries are unharmed: " + cause + ". Firn will try again.");
  }

  /** Of the server's own words only the first is shown: it may quote a command's arguments. */
  private String causeOf(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null || root.getSuppressed().length > 0) {
      root = root.getCause() == null ? root.getSuppressed()[0] : root.getCause();
    }
    if (!(root instanceof JedisDataException)) {
      return (root.getClass().getSimpleName() + ": " + root.getMessage()).replaceFirst("\\.$", "");
    }
    String code = codeOf(root);
    return switch (code) {
      case "NOAUTH" -> "it asks for a password";
      case "WRONGPASS" -> "it refuses the user or the password";
      case "NOPERM" -> "its user may not use a command or the keys firn:*";
      case "MOVED", "ASK" ->
          url.cluster() ? "a key has moved" : "it is a cluster, so add ?cluster to firn.shared.url";
      case "OOM" -> "it is full, so give it a maxmemory-policy such as allkeys-lru";
      case "READONLY" -> "it is a replica";
      case "ERR" -> "it refuses a command, as when it has no password or is no cluster";
      default -> "it answers " + code;
    };
  }

  private static String codeOf(Throwable refusal) {
    return String.valueOf(refusal.getMessage()).replaceFirst("(?s)[^A-Z].*", "");
  }
}
