package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Protocol.Keyword;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * Follows a stream, for one thread. Redis limits a read by entries and not by bytes, so this hands
 * on one value at a time, and passes over any that no JVM would have sent.
 */
final class Tail {
  static final Duration LONGEST_WAIT = Duration.ofSeconds(1);
  private static final int ENTRIES_PER_READ = 256;
  private static final int MAX_NAME_BYTES = 64;

  private final byte[] name;
  private final int maxValueBytes;
  private final Consumer<byte[]> listener;
  private byte[] cursor = "0-0".getBytes(US_ASCII);
  private @Nullable Client client;
  private @Nullable Line line;

  Tail(byte[] name, int maxValueBytes, Consumer<byte[]> listener) {
    this.name = name;
    this.maxValueBytes = maxValueBytes;
    this.listener = listener;
  }

  /** Returns whether it has reached the end. */
  boolean read(Client current, boolean waits) {
    CommandArguments command =
        new CommandArguments(Command.XREAD).add(Keyword.COUNT).add(ENTRIES_PER_READ);
    if (waits) {
      command.add(Keyword.BLOCK).add(LONGEST_WAIT.toMillis());
    }
    Line open = lineOf(current);
    try {
      open.send(command.add(Keyword.STREAMS).add(name).add(cursor));
      open.awaitReply(LONGEST_WAIT.plus(Client.TIMEOUT));
      return open.array() <= 0 || readEntries(open) < ENTRIES_PER_READ;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private int readEntries(Line open) {
    open.array();
    open.string(MAX_NAME_BYTES);
    int entries = open.array();
    for (int i = 0; i < entries; i++) {
      open.array();
      cursor = open.string(MAX_NAME_BYTES);
      for (int fields = open.array() / 2; fields > 0; fields--) {
        open.string(MAX_NAME_BYTES);
        readValue(open);
      }
    }
    return entries;
  }

  /** One that is cut off is not read again, in case its size was the cause, and counts as empty. */
  private void readValue(Line open) {
    byte[] value = {};
    try {
      value = open.string(maxValueBytes);
    } finally {
      listener.accept(value);
    }
  }

  private Line lineOf(Client current) {
    HostAndPort node = current.router().apply(name);
    if (node == null) {
      throw new JedisConnectionException("no node of the cluster serves a key");
    }
    if (line == null || !current.equals(client) || !line.node.equals(node)) {
      close();
      line = current.lines().open(node);
      client = current;
    }
    return line;
  }

  void close() {
    if (line != null) {
      line.close();
    }
    line = null;
    client = null;
  }
}
