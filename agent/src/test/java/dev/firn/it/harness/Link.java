package dev.firn.it.harness;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Carries tasks to another JVM, and their results or exceptions back, over a Unix socket. */
final class Link {
  private record Reply(Object value, Throwable failure) implements Serializable {}

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "test-task");
            thread.setDaemon(true);
            return thread;
          });

  private Link() {}

  /** Runs whatever arrives at the socket, until this JVM exits. */
  static void serve(Path socket) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket));
    inBackground(
        () -> {
          while (server.isOpen()) {
            SocketChannel caller = server.accept();
            inBackground(() -> answer(caller));
          }
        });
  }

  @SuppressWarnings("unchecked") // The other side ran this very task.
  static <T> T call(Path socket, Task.Returning<T> task) throws Exception {
    Reply reply;
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      send(channel, task);
      reply = (Reply) receive(channel);
    }
    if (reply.failure() instanceof Error error) {
      throw error;
    }
    if (reply.failure() instanceof Exception exception) {
      throw exception;
    }
    return (T) reply.value();
  }

  private static void inBackground(Task task) {
    THREADS.execute(
        () -> {
          try {
            task.run();
          } catch (Exception e) {
            throw new IllegalStateException("The link between the test JVMs broke", e);
          }
        });
  }

  private static void answer(SocketChannel caller) throws IOException {
    try (caller) {
      try {
        send(caller, new Reply(((Task.Returning<?>) receive(caller)).call(), null));
      } catch (Throwable failure) {
        sendFailure(caller, failure);
      }
    }
  }

  private static void sendFailure(SocketChannel caller, Throwable failure) throws IOException {
    try {
      send(caller, new Reply(null, failure));
    } catch (NotSerializableException e) {
      AssertionError portable = new AssertionError(failure.toString());
      portable.setStackTrace(failure.getStackTrace());
      send(caller, new Reply(null, portable));
    }
  }

  /** Serializes first, so that a failure leaves nothing half sent. */
  private static void send(SocketChannel channel, Object message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(message);
    }
    bytes.writeTo(Channels.newOutputStream(channel));
    channel.shutdownOutput();
  }

  private static Object receive(SocketChannel channel) throws IOException, ClassNotFoundException {
    byte[] bytes = Channels.newInputStream(channel).readAllBytes();
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }
}
