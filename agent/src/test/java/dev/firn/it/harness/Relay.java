package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Stands between clients and a database, and holds back the answers on any connection that has sent
 * a certain text. A test can thus stop a statement halfway, however fast the machine is.
 */
public final class Relay implements AutoCloseable {
  private interface Inspection {
    void before(String bytes) throws InterruptedException;
  }

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket entrance = new ServerSocket(0, 0, loopback);
  private final CountDownLatch answered = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private final Database database;
  private final String text;

  public Relay(Database database, String text) throws IOException {
    this.database = database;
    this.text = text;
    var unused = Threads.start(this::acceptAll);
  }

  /** The same database through this relay. */
  public Database database() {
    return database.onPort(entrance.getLocalPort());
  }

  /** Waits until the server has begun to answer the text. */
  public void awaitHeld() throws Exception {
    Await.until("an answer to " + text, () -> answered.getCount() == 0);
  }

  public void release() {
    released.countDown();
  }

  @Override
  public void close() throws IOException {
    release();
    entrance.close();
  }

  private Void acceptAll() throws IOException {
    int port = URI.create(database.url().substring("jdbc:".length())).getPort();
    while (true) {
      Socket client = entrance.accept();
      Socket server = new Socket(loopback, port);
      AtomicBoolean asked = new AtomicBoolean();
      pump(client, server, sent -> asked.compareAndSet(false, sent.contains(text)));
      pump(
          server,
          client,
          answer -> {
            if (asked.get()) {
              answered.countDown();
              released.await();
            }
          });
    }
  }

  private static void pump(Socket from, Socket to, Inspection inspection) {
    var unused =
        Threads.start(
            () -> {
              try (from;
                  to) {
                to.setTcpNoDelay(true);
                byte[] bytes = new byte[1 << 16];
                for (int length; (length = from.getInputStream().read(bytes)) >= 0; ) {
                  inspection.before(new String(bytes, 0, length, ISO_8859_1));
                  to.getOutputStream().write(bytes, 0, length);
                }
              }
              return null;
            });
  }
}
