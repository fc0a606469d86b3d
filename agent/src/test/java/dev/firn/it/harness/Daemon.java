package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A server process with a scratch directory, a log and a port. It ends with this JVM at latest. */
final class Daemon {
  final Path directory = Machine.scratchDirectory();
  final int port = Machine.freePort();

  private final Path log = directory.resolve("log");
  private final List<String> prefix;
  private Process process;

  /** A server that refuses to run as root is run as nobody. */
  Daemon(boolean refusesRoot) throws IOException {
    prefix =
        refusesRoot && Machine.ROOT
            ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
            : List.of();
    if (!prefix.isEmpty()) {
      var users = directory.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(directory, users.lookupPrincipalByName("nobody"));
    }
  }

  /** Runs one of the server's tools to its end. */
  void runTool(Object... command) throws Exception {
    if (spawn(List.of(command)).waitFor() != 0) {
      throw new IllegalStateException(command[0] + " failed:\n" + log());
    }
  }

  /** Starts the server, and returns once it lets the client in. */
  void start(List<?> command, Database client) throws Exception {
    start(command, client::open);
  }

  void start(List<?> command, Callable<AutoCloseable> client) throws Exception {
    process = spawn(command);
    Await.until(command.get(0) + " to start", () -> accepts(client));
  }

  boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Asks the server to stop. */
  void terminate() {
    process.destroy();
    awaitExit();
  }

  void kill() {
    if (process != null) {
      process.destroyForcibly();
      awaitExit();
    }
  }

  void signal(String name) throws Exception {
    runTool("sh", "-c", "kill -" + name + " " + process.pid());
  }

  void awaitExit() {
    process.onExit().join();
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  private boolean accepts(Callable<AutoCloseable> client) throws Exception {
    try {
      client.call().close();
      return true;
    } catch (SQLException | IOException e) {
      if (!process.isAlive()) {
        throw new IllegalStateException("The server ended:\n" + log(), e);
      }
      return false;
    }
  }

  private Process spawn(List<?> command) throws IOException {
    List<String> words = new ArrayList<>(prefix);
    command.forEach(word -> words.add(word.toString()));
    return new ProcessBuilder(words)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(log.toFile()))
        .start();
  }
}
