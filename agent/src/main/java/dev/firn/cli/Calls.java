package dev.firn.cli;

import static dev.firn.control.Status.FAILED;
import static dev.firn.control.Status.NOT_ATTACHED;
import static dev.firn.control.Status.NOT_PERMITTED;

import dev.firn.control.Reply;
import dev.firn.control.Request;
import dev.firn.control.Sockets;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Talks to the sockets in a target's {@code /tmp}. */
final class Calls {
  private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(60);
  private static final Duration STEP_PATIENCE = Duration.ofSeconds(10);

  private Calls() {}

  static Reply send(Target target, Request request) throws IOException, InterruptedException {
    if (!target.runsFirn()) {
      throw new Failure(NOT_ATTACHED, "Firn is not attached to " + target);
    }
    Path socket = target.process().controlSocket();
    if (!await(() -> Files.exists(socket), Duration.ofSeconds(2))) {
      throw new Failure(
          FAILED, "Firn runs in " + target + ", but needs a writable /tmp there to take commands");
    }
    return Reply.decode(exchange(target, socket, request.encode()));
  }

  static byte[] exchange(Target target, Path socket, byte[] request) throws IOException {
    if (!target.process().owns(socket)) {
      throw new Failure(NOT_PERMITTED, socket + " does not belong to the user of " + target);
    }
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      Sockets.send(channel, request, ANSWER_PATIENCE);
      return Sockets.receive(channel, ANSWER_PATIENCE);
    }
  }

  /** Returns whether the condition came true in time. */
  static boolean await(BooleanSupplier condition) throws InterruptedException {
    return await(condition, STEP_PATIENCE);
  }

  private static boolean await(BooleanSupplier condition, Duration patience)
      throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Thread.sleep(10);
    }
    return true;
  }
}
