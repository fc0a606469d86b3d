package dev.firn.tier.shared;

import java.io.FilterInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * A connection for replies that may be large. Unlike Jedis's, it lets a probe go out between a
 * command and its reply, limits the time of the whole reply instead of each packet's, and never
 * holds more of one than its caller allows.
 */
final class Line {
  private static final byte[] NOTHING = {};

  final HostAndPort node;

  private final Socket socket;
  private final RedisOutputStream out;
  private final RedisInputStream in;
  private long deadline;

  Line(HostAndPort node, JedisClientConfig config) throws IOException {
    this.node = node;
    Socket opened = new DefaultJedisSocketFactory(node, config).createSocket();
    var unused = new Connection(() -> opened, config); // It logs in, or closes the socket.
    socket = opened;
    out = new RedisOutputStream(socket.getOutputStream());
    in =
        new RedisInputStream(
            new FilterInputStream(socket.getInputStream()) {
              @Override
              public int read(byte[] buffer, int offset, int length) throws IOException {
                limitWait();
                return super.read(buffer, offset, length);
              }
            });
  }

  /** Never waits, since the socket's buffer is empty. */
  void send(CommandArguments command) {
    Protocol.sendCommand(out, command);
    try {
      out.flush();
    } catch (IOException e) {
      throw new JedisConnectionException(e);
    }
  }

  /** Sets the time for all the reads that make up the next reply. */
  void awaitReply(Duration patience) {
    deadline = System.nanoTime() + patience.toNanos();
  }

  /** Reads the start of an array, and returns its length. */
  int array() {
    return length(Protocol.ASTERISK_BYTE);
  }

  /** Reads a string. One that is too long is passed over, and reads as empty. */
  byte[] string(int maxBytes) {
    int length = length(Protocol.DOLLAR_BYTE);
    if (length < 0) {
      return NOTHING;
    }
    byte[] buffer = new byte[Math.min(length, maxBytes)];
    for (int done = 0; done < length; ) {
      int at = done % buffer.length;
      done += in.read(buffer, at, Math.min(buffer.length - at, length - done));
    }
    in.readLineBytes();
    return length > maxBytes ? NOTHING : buffer;
  }

  /** It is negative for a null. */
  private int length(byte type) {
    byte found = in.readByte();
    if (found == Protocol.MINUS_BYTE) {
      throw new JedisDataException(in.readLine());
    }
    if (found != type) {
      throw new JedisConnectionException("a reply of the wrong type");
    }
    return in.readIntCrLf();
  }

  private void limitWait() throws IOException {
    long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
    if (left <= 0) {
      throw new SocketTimeoutException();
    }
    socket.setSoTimeout((int) left);
  }

  /** Over TLS this may wait. */
  void close() {
    IOUtils.closeQuietly(socket);
  }
}
