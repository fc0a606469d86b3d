package dev.firn.queue;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.QueueSettings;
import dev.firn.model.QueueLoad;
import dev.firn.model.Source;
import dev.firn.vendor.Driver;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All databases' lines, for as long as the limit is on. */
public final class Queue {
  private static final long STALL = Duration.ofSeconds(5).toNanos();

  volatile QueueSettings settings;

  /** The clients that may hold a lock between their statements. */
  final Set<Client> holders = ConcurrentHashMap.newKeySet();

  /** By statement. The drivers' statements compare by identity. */
  final Map<Object, Ticket> waiting = new ConcurrentHashMap<>();

  /** A line lasts as long as a client of its database. */
  private final Cache<Source, Line> lines =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  /** By name, which holds no class loader. */
  private final Set<String> realConnectionClasses = ConcurrentHashMap.newKeySet();

  public Queue(QueueSettings settings) {
    this.settings = settings;
  }

  /** A limit of 0 lets everyone through. */
  public void apply(QueueSettings changed) {
    settings = changed;
    lines.asMap().values().forEach(Line::admitWaiters);
  }

  public Client newClient(Source source, Driver driver, Connection connection) {
    return new Client(this, lines.get(source, at -> new Line(this, at)), driver, connection);
  }

  /** A wrapper is left alone: the driver behind it queues, if the cache has no answer. */
  public boolean covers(Driver driver, Connection connection) {
    return driver.system() != null
        || realConnectionClasses.contains(connection.getClass().getName());
  }

  /** A statement of an unknown driver has succeeded, and so shown what that driver is. */
  public void learn(Connection connection, boolean isWrapper) {
    if (isWrapper) {
      realConnectionClasses.remove(connection.getClass().getName());
    } else {
      realConnectionClasses.add(connection.getClass().getName());
    }
  }

  public void cancel(Object statement) {
    Ticket ticket = waiting.get(statement);
    if (ticket != null) {
      ticket.cancel();
    }
  }

  public List<QueueLoad> loads() {
    return lines.asMap().values().stream().map(Line::load).toList();
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    long longAgo = System.nanoTime() - STALL;
    holders.removeIf(Client::isGone);
    for (Client holder : holders) {
      if (holder.line.isStalledSince(longAgo) && holder.sitsOnLocksSince(longAgo)) {
        holder.line.widen();
      }
    }
  }

  boolean isThisThreadAHolder() {
    long thread = Thread.currentThread().getId();
    return holders.stream().anyMatch(holder -> holder.holdsFor(thread));
  }
}
