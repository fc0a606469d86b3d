package dev.firn.it.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Hands out ports that stay free until a server takes them, and while it restarts. They lie below
 * those that the system gives to clients and to port 0, and a lock on one byte of a file keeps each
 * from other test JVMs until this one exits.
 */
final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_768;

  private static FileChannel locks;
  private static int next = FIRST;

  private Ports() {}

  static synchronized int reserve() throws IOException {
    if (locks == null) {
      Path file = Files.createDirectories(Machine.CACHE).resolve("ports");
      locks = FileChannel.open(file, CREATE, WRITE);
    }
    while (next < END) {
      int port = next++;
      if (locks.tryLock(port, 1, /* shared= */ false) != null && isFree(port)) {
        return port;
      }
    }
    throw new BindException("No port is left between " + FIRST + " and " + END);
  }

  private static boolean isFree(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (BindException taken) {
      return false;
    }
  }
}
