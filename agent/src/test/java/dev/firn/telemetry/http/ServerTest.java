package dev.firn.telemetry.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.config.HttpSettings;
import dev.firn.it.harness.Machine;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerTest {
  private static final Page PRIVATE = request -> Response.ok("text/plain", "private");
  private static final Page PUBLIC =
      new Page() {
        @Override
        public Response get(Request request) {
          return Response.ok("text/plain", "café " + request.header("accept"));
        }

        @Override
        public boolean isPublic() {
          return true;
        }
      };

  private final Server server = new Server(Map.of("/metrics", PUBLIC, "/", PRIVATE));
  private int port;

  @BeforeEach
  void listen() throws IOException {
    port = Machine.freePort();
    server.apply(new HttpSettings("127.0.0.1", port, null));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void answersWhatItUnderstandsAndRefusesTheRest() throws IOException {
    assertThat(send("GET /metrics?a=b HTTP/1.1\r\nACCEPT: x\r\n\r\n"))
        .startsWith("HTTP/1.1 200")
        .contains("Content-Length: 7")
        .endsWith("\r\n\r\ncafé x");
    assertThat(send("HEAD / HTTP/1.0\n\n")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
    assertThat(send("GET /other HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 404");
    assertThat(send("POST /metrics HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 405");
    assertThat(send("hello\r\n\r\n")).startsWith("HTTP/1.1 400");
    assertThat(send("x".repeat(16 * 1024))).startsWith("HTTP/1.1 400").contains("longer than");
  }

  @Test
  void beyondLoopbackOnlyMetricsAreOpenWithoutTheToken() throws IOException {
    assertThat(statusBeyondLoopback("/metrics", "", null)).startsWith("200");
    assertThat(statusBeyondLoopback("/", "Bearer s3", "s3")).startsWith("200");
    assertThat(statusBeyondLoopback("/", "Bearer s4", "s3")).startsWith("403");
    assertThat(statusBeyondLoopback("/", "Bearer null", null)).startsWith("403");
  }

  @Test
  void slowClientsHoldUpNobodyAndEndWithTheServer() throws IOException {
    List<Socket> slow = new ArrayList<>();
    for (int i = 0; i < 45; i++) {
      slow.add(new Socket(InetAddress.getLoopbackAddress(), port));
      slow.get(i).getOutputStream().write('G');
    }
    assertThat(send("GET /metrics HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 200");
    assertThat(threads()).hasSizeLessThanOrEqualTo(33);

    server.close();
    assertThat(threads()).isEmpty();
    assertThatThrownBy(() -> send("")).isInstanceOf(ConnectException.class);
    for (Socket socket : slow) {
      socket.close();
    }
  }

  @Test
  void movesToANewPort() throws IOException {
    int first = port;
    listen();
    assertThat(send("GET / HTTP/1.1\r\n\r\n")).endsWith("private");
    port = first;
    assertThatThrownBy(() -> send("")).isInstanceOf(ConnectException.class);
  }

  private String statusBeyondLoopback(String path, String authorization, String token)
      throws IOException {
    Request request = new Request("GET", path, Map.of("authorization", authorization));
    return server.answer(request, false, token).status();
  }

  private static List<Thread> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("firn-http"))
        .toList();
  }

  private String send(String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
