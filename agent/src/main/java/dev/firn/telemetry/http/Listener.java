package dev.firn.telemetry.http;

import dev.firn.config.HttpSettings;
import dev.firn.log.Faults;
import dev.firn.telemetry.thread.Daemons;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;

/**
 * Answers one request per connection.
 *
 * <p>The JDK's own HTTP server would show: it starts {@code java.util.logging} before the
 * application has chosen its log manager, and freezes the {@code sun.net.httpserver} properties,
 * which are also its only time-outs. Here a newcomer displaces the oldest client, so slow clients
 * can neither hold up a scrape nor pile up threads.
 */
final class Listener {
  private static final int MAX_CLIENTS = 32;
  private static final int SILENCE_MILLIS = 10_000;
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final ServerSocket port;
  private final Handler handler;
  private final Thread acceptor = Daemons.create("http", this::acceptAll);

  interface Handler {
    Response answer(Request request, boolean onLoopback) throws IOException;
  }

  private record Client(Socket socket, Thread thread) {
    void dismiss() {
      closeQuietly(socket);
      Daemons.await(thread, PATIENCE);
    }
  }

  private Listener(ServerSocket port, Handler handler) {
    this.port = port;
    this.handler = handler;
  }

  static Listener open(HttpSettings settings, Handler handler) throws IOException {
    ServerSocket port = new ServerSocket();
    try {
      port.bind(new InetSocketAddress(settings.host(), settings.port()));
    } catch (IOException e) {
      port.close();
      throw e;
    }
    Listener listener = new Listener(port, handler);
    listener.acceptor.start();
    return listener;
  }

  int port() {
    return port.getLocalPort();
  }

  void close() {
    closeQuietly(port);
    Daemons.await(acceptor, PATIENCE);
  }

  private void acceptAll() {
    Queue<Client> clients = new ArrayDeque<>();
    while (!port.isClosed()) {
      try {
        Socket socket = port.accept();
        clients.removeIf(client -> client.socket.isClosed());
        if (clients.size() == MAX_CLIENTS) {
          clients.remove().dismiss();
        }
        Client client = new Client(socket, Daemons.create("http-client", () -> serve(socket)));
        clients.add(client);
        client.thread.start();
      } catch (IOException | OutOfMemoryError e) {
        if (!port.isClosed()) {
          // The application has run out of files, threads or heap, perhaps not for long.
          Faults.report("http", e);
          LockSupport.parkNanos(PATIENCE.toNanos());
        }
      }
    }
    clients.forEach(Client::dismiss);
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setSoTimeout(SILENCE_MILLIS);
      socket.setTcpNoDelay(true);
      try {
        Request request = Request.read(new BufferedInputStream(socket.getInputStream()));
        handler
            .answer(request, port.getInetAddress().isLoopbackAddress())
            .write(socket.getOutputStream(), !request.method().equals("HEAD"));
      } catch (ProtocolException e) {
        Response.refusal("400 Bad Request", String.valueOf(e.getMessage()))
            .write(socket.getOutputStream(), true);
      }
    } catch (IOException e) {
      // The client left or was too slow.
    }
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      Faults.report("http", e);
    }
  }
}
