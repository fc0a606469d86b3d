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
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    assertThat(beyondLoopback("/metrics", "", null).status()).startsWith("200");
    assertThat(beyondLoopback("/", "Bearer s3", "s3").status()).startsWith("200");
    assertThat(beyondLoopback("/", "bearer s3", "s3").status()).startsWith("200");
    assertThat(beyondLoopback("/", "Bearer s4", "s3").status()).startsWith("401");
    assertThat(beyondLoopback("/other", "", "s3").status()).startsWith("401");
    assertThat(beyondLoopback("/metrics/", "", "s3").status()).startsWith("401");
    assertThat(beyondLoopback("/", "Bearer null", null).status()).startsWith("403");
    assertThat(beyondLoopback("/", basic("ada:"), "").status()).startsWith("403");
  }

  @Test
  void aBrowserIsAskedForTheTokenAsItsPassword() throws IOException {
    assertThat(beyondLoopback("/", "", "s3").headers())
        .singleElement()
        .asString()
        .startsWith("WWW-Authenticate: Basic");
    assertThat(beyondLoopback("/", basic("ada:s:é"), "s:é").status()).startsWith("200");
    assertThat(beyondLoopback("/", basic(":s3"), "s3").status()).startsWith("200");
    assertThat(beyondLoopback("/", basic("s3:s4"), "s3").status()).startsWith("401");
    assertThat(beyondLoopback("/", "Basic !", "s3").status()).startsWith("401");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1,            200, 200",
    "LOCALHOST,              200, 200",
    "127.0.0.1:9477,         200, 200",
    "[::1]:9477,             200, 200",
    "shop.example:9477,      200, 200",
    "192.0.2.7:9477,         403, 200",
    "[2001:db8::7],          403, 200",
    "other.example,          403, 403",
    "localhost.example,      403, 403",
    "127.0.0.1.example:9477, 403, 403",
    "localhost:1@a.example,  403, 403"
  })
  void refusesAForeignHost(String host, String onLoopback, String beyond) throws IOException {
    Request request =
        new Request("GET", "/", "", Map.of("host", host, "authorization", "Bearer s3"));
    HttpSettings settings = new HttpSettings("shop.example", 1, "s3");
    assertThat(server.answer(request, new Gate(settings, true)).status()).startsWith(onLoopback);
    assertThat(server.answer(request, new Gate(settings, false)).status()).startsWith(beyond);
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

  private Response beyondLoopback(String path, String authorization, String token)
      throws IOException {
    Request request = new Request("GET", path, "", Map.of("authorization", authorization));
    return server.answer(request, new Gate(new HttpSettings("0.0.0.0", 1, token), false));
  }

  private static String basic(String login) {
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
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
