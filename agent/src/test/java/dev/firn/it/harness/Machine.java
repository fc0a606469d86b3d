package dev.firn.it.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** The programs, ports and scratch space of this machine. */
public final class Machine {
  public static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  /** Where {@code agent/check} puts what Debian does not package. */
  static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache", "firn");

  private static final Deque<AutoCloseable> AT_EXIT = new ConcurrentLinkedDeque<>();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Machine::cleanUp, "test-clean-up"));
  }

  private Machine() {}

  /** A port that no other test gets, in this JVM or another. */
  public static int freePort() throws IOException {
    return Ports.reserve();
  }

  /** A private directory that is deleted when this JVM exits. */
  public static Path scratchDirectory() throws IOException {
    Path directory = Files.createTempDirectory("firn-test-");
    closeAtExit(() -> delete(directory));
    return directory;
  }

  /** The home of the JDK with this feature version, such as 21. */
  public static Path jdk(int version) throws IOException {
    Path cached = CACHE.resolve("jdk-" + version).resolve("lib/jvm");
    if (Files.exists(cached.resolve("bin/java"))) {
      return cached;
    }
    List<Path> homes =
        Stream.concat(
                Stream.of(Path.of(System.getProperty("java.home"))),
                children(Path.of("/usr/lib/jvm")))
            .filter(home -> Files.exists(home.resolve("release")))
            .toList();
    for (Path home : homes) {
      if (Files.readString(home.resolve("release"))
          .matches("(?s).*JAVA_VERSION=\"" + version + "\\D.*")) {
        return home;
      }
    }
    throw new NotInstalledException("JDK " + version, "put one in /usr/lib/jvm");
  }

  /** Finds a program in the given directories, or else on the path. */
  static Path program(String name, String remedy, Stream<Path> directories) {
    Stream<Path> path =
        Stream.of(
                (System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                    .split(File.pathSeparator))
            .map(Path::of);
    return Stream.concat(directories, path)
        .map(directory -> directory.resolve(name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new NotInstalledException(name, remedy));
  }

  /** What a directory holds, last name first; nothing if it does not exist. */
  static Stream<Path> children(Path directory) {
    return Stream.ofNullable(directory.toFile().listFiles())
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted(Comparator.reverseOrder());
  }

  static void closeAtExit(AutoCloseable resource) {
    AT_EXIT.push(resource);
  }

  private static void cleanUp() {
    for (AutoCloseable resource : AT_EXIT) {
      try {
        resource.close();
      } catch (Exception e) {
        System.err.println("Could not clean up after the tests: " + e);
      }
    }
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }
}
