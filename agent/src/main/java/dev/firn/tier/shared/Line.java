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
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * A connection for a query's own thread. Unlike Jedis's, it lets a probe go out between a command
 * and its reply, and limits the time of the whole reply instead of each packet's.
 */
final class Line {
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
  void askFor(byte[] name, int maxBytes) throws IOException {
    Protocol.sendCommand(
        out, new CommandArguments(Protocol.Command.GETRANGE).add(name).add(0).add(maxBytes));
    out.flush();
  }

  /** Empty if there is no such key. */
  @SuppressWarnings("deprecation") // Its successor is for RESP3's pushed messages.
  byte[] reply(Duration patience) {
    deadline = System.nanoTime() + patience.toNanos();
    return (byte[]) Protocol.read(in);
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
