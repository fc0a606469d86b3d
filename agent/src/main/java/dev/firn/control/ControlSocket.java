package dev.firn.control;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** The socket on which commands arrive, in a directory that only this JVM's user can enter. */
final class ControlSocket implements Closeable {
  private final Path path;
  private final Path directory;
  private final ServerSocketChannel server;

  ControlSocket(Selector selector) throws IOException {
    directory = Path.of(LinuxProcess.SELF.firnPrefix());
    path = directory.resolve(LinuxProcess.SELF.controlSocket().getFileName());
    if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
        && LinuxProcess.SELF.owns(directory)) {
      delete(); // Left by a killed JVM that had the same id.
    }
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(UnixDomainSocketAddress.of(path));
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** False once something has cleaned out {@code /tmp}. */
  boolean isReachable() {
    return Files.exists(path);
  }

  /** The next caller, if one is waiting. */
  @Nullable SocketChannel accept() throws IOException {
    return server.accept();
  }

  @Override
  public void close() throws IOException {
    server.close();
    if (Files.exists(directory) && LinuxProcess.SELF.owns(directory)) {
      delete();
    }
  }

  private void delete() throws IOException {
    Files.deleteIfExists(path);
    Files.deleteIfExists(directory);
  }
}
