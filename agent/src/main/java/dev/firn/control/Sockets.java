package dev.firn.control;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Whole messages over Unix sockets, which have no time-outs of their own. */
public final class Sockets {
  private Sockets() {}

  /** Writes the message and marks its end. */
  public static void send(SocketChannel channel, byte[] message, Duration patience)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(message);
    while (buffer.hasRemaining()) {
      await(channel, SelectionKey.OP_WRITE, patience);
      channel.write(buffer);
    }
    channel.shutdownOutput();
  }

  /** Reads to the end of the other side's message. */
  public static byte[] receive(SocketChannel channel, Duration patience) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    ByteBuffer buffer = ByteBuffer.allocate(8192);
    while (true) {
      await(channel, SelectionKey.OP_READ, patience);
      if (channel.read(buffer.clear()) < 0) {
        return message.toByteArray();
      }
      message.write(buffer.array(), 0, buffer.position());
    }
  }

  private static void await(SocketChannel channel, int operation, Duration patience)
      throws IOException {
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, operation);
      if (selector.select(patience.toMillis()) == 0) {
        throw new SocketTimeoutException("no answer within " + patience.toSeconds() + " s");
      }
    }
  }
}
