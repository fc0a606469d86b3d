package dev.firn.tier.warehouse;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A new folder that only this user can enter. A lock on a file in it shows other JVMs that it is in
 * use. No folder is ever opened a second time, so nothing that a crash left is read.
 */
final class Workspace implements Closeable {
  /** The number is the version of the locking protocol. */
  private static final String PREFIX = "firn-warehouse-1-";

  private static final Pattern NAME = Pattern.compile(PREFIX + "\\d+");
  private static final String LOCK = "lock";
  private static final long MOST_RESERVED = 1L << 30;

  /** Merely testing a lock of this process's own would release it. */
  private static final Set<Path> OWN_NAMES = ConcurrentHashMap.newKeySet();

  final Path path;

  private final FileChannel lock;
  private final Thread atExit = new Thread(this::remove, "firn-warehouse-exit");

  private Workspace(Path path) throws IOException {
    this.path = path;
    OWN_NAMES.add(path.getFileName());
    lock = FileChannel.open(path.resolve(LOCK), CREATE, WRITE);
  }

  static synchronized Workspace createIn(Path directory) throws IOException {
    Path parent = Files.createDirectories(directory).toRealPath();
    Workspace workspace = new Workspace(Files.createTempDirectory(parent, PREFIX));
    try {
      if (workspace.lock.tryLock() == null || !Files.exists(workspace.path.resolve(LOCK))) {
        throw new IOException("another JVM took the new folder for a leftover");
      }
      Runtime.getRuntime().addShutdownHook(workspace.atExit);
      return workspace;
    } catch (IOException | RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /** Removes the folders that no running JVM holds. */
  static synchronized void sweep(Path directory) {
    children(directory.toFile())
        .filter(file -> NAME.matcher(file.getName()).matches())
        .map(File::toPath)
        .filter(path -> Files.isDirectory(path, NOFOLLOW_LINKS))
        .filter(path -> !OWN_NAMES.contains(path.getFileName()))
        .forEach(Workspace::removeIfAbandoned);
  }

  private static void removeIfAbandoned(Path folder) {
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), CREATE, WRITE, NOFOLLOW_LINKS)) {
      if (lock.tryLock() != null) {
        delete(folder.toFile());
      }
    } catch (IOException e) {
      // It is another user's, or another JVM has just removed it.
    }
  }

  long bytes() {
    return size(path.toFile());
  }

  /** Whether the disk is so full that what is left belongs to the application. */
  boolean isDiskFull() {
    File folder = path.toFile();
    return folder.getUsableSpace() < Math.min(MOST_RESERVED, folder.getTotalSpace() / 10);
  }

  @Override
  public void close() throws IOException {
    remove();
    lock.close();
    OWN_NAMES.remove(path.getFileName());
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException e) {
      // The JVM is exiting.
    }
  }

  private void remove() {
    delete(path.toFile());
  }

  /** Files come and go meanwhile, which {@link File} takes calmly. */
  private static long size(File file) {
    return file.isDirectory() ? children(file).mapToLong(Workspace::size).sum() : file.length();
  }

  private static void delete(File file) {
    if (Files.isDirectory(file.toPath(), NOFOLLOW_LINKS)) {
      children(file).forEach(Workspace::delete);
    }
    file.delete();
  }

  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
  }
}
