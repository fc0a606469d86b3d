package dev.firn.tier.shared;

import java.io.IOException;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** The idle {@link Line}s to each node. A query only takes one: opening it could take any time. */
final class Lines {
  private static final int SPARE = 2;
  private static final int MAX_IDLE = 32;

  private final Map<HostAndPort, Deque<Line>> idle = new ConcurrentHashMap<>();
  private final JedisClientConfig config;
  private volatile boolean closed;

  Lines(JedisClientConfig config) {
    this.config = config;
  }

  @Nullable Line take(HostAndPort node) {
    return idleTo(node).pollFirst();
  }

  void giveBack(Line line) {
    idleTo(line.node).addFirst(line);
    if (closed) {
      close();
    }
  }

  Line open(HostAndPort node) {
    try {
      return new Line(node, config);
    } catch (IOException e) {
      throw new JedisConnectionException(e);
    }
  }

  /** Opens lines until some are idle, and closes what a burst has left over. */
  void stock(HostAndPort node) {
    Deque<Line> lines = idleTo(node);
    for (int missing = SPARE - lines.size(); missing > 0; missing--) {
      giveBack(open(node));
    }
    trim(lines, MAX_IDLE);
  }

  /** What ended one line, such as an idle time-out, has probably ended the older ones too. */
  void discardLike(Line failed) {
    failed.close();
    trim(idleTo(failed.node), 0);
  }

  void close() {
    closed = true;
    idle.values().forEach(lines -> trim(lines, 0));
  }

  private static void trim(Deque<Line> lines, int kept) {
    for (int surplus = lines.size() - kept; surplus > 0; surplus--) {
      Line oldest = lines.pollLast();
      if (oldest != null) {
        oldest.close();
      }
    }
  }

  private Deque<Line> idleTo(HostAndPort node) {
    return idle.computeIfAbsent(node, unused -> new ConcurrentLinkedDeque<>());
  }
}
