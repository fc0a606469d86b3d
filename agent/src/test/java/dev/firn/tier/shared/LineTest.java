package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;

class LineTest {
  @Test
  @Timeout(60)
  void givesUpOnAReplyThatKeepsTrickling() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> trickle(server)).start();
      Line line =
          new Line(
              new HostAndPort("127.0.0.1", server.getLocalPort()),
              DefaultJedisClientConfig.builder()
                  .serverDefaultProtocol()
                  .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                  .build());
      line.awaitReply(Duration.ofMillis(200));
      assertThatThrownBy(() -> line.string(1_000_000))
          .hasRootCauseInstanceOf(SocketTimeoutException.class);
      line.close();
    }
  }

  private static void trickle(ServerSocket server) {
    try (Socket client = server.accept()) {
      client.setTcpNoDelay(true);
      client.getOutputStream().write("$1000000\r\n".getBytes(US_ASCII));
      while (true) {
        client.getOutputStream().write('x');
        LockSupport.parkNanos(1_000_000);
      }
    } catch (IOException expected) {
      // The line has hung up.
    }
  }
}
