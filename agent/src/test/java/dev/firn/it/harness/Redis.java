package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A throwaway Redis server on loopback, which asks for {@link #PASSWORD} and saves nothing. */
public final class Redis implements AutoCloseable {
  public static final String PASSWORD = UUID.randomUUID().toString();

  private final Daemon daemon = new Daemon(false);
  private final List<Object> command = new ArrayList<>();

  private Redis(List<String> configuration, String... arguments) throws Exception {
    Machine.closeAtExit(this);
    List<String> lines = new ArrayList<>();
    lines.addAll(List.of("bind 127.0.0.1", "port " + port(), "requirepass " + PASSWORD));
    lines.addAll(configuration);
    command.add(program("redis-server"));
    command.add(Files.write(daemon.directory.resolve("redis.conf"), lines));
    command.addAll(List.of(arguments));
    boot();
  }

  /** Starts one, with further lines for its configuration. */
  public static Redis start(String... configuration) throws Exception {
    return new Redis(List.of(configuration), "--save", "", "--masterauth", PASSWORD);
  }

  /** Starts a Sentinel that watches this server under a name. */
  public Redis startSentinel(String name) throws Exception {
    return new Redis(
        List.of(
            "sentinel monitor %s 127.0.0.1 %d 1".formatted(name, port()),
            "sentinel auth-pass %s %s".formatted(name, PASSWORD)),
        "--sentinel");
  }

  public int port() {
    return daemon.port;
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  public String url() {
    return "redis://:" + PASSWORD + "@" + address();
  }

  /** The settings that make a JVM one of the fleet on this server, in cache mode. */
  public String[] fleetSettings() {
    return new String[] {
      "firn.mode=cache", "firn.shared.url=" + url(), "firn.shared.secret=fleet-" + PASSWORD
    };
  }

  /** Sends a command, and returns what {@code redis-cli} prints. */
  public String ask(Object... words) throws Exception {
    List<String> line = new ArrayList<>(List.of(program("redis-cli").toString()));
    line.addAll(List.of("-h", "127.0.0.1", "-p", Integer.toString(port())));
    Stream.of(words).forEach(word -> line.add(word.toString()));
    ProcessBuilder builder = new ProcessBuilder(line).redirectErrorStream(true);
    builder.environment().put("REDISCLI_AUTH", PASSWORD);
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8).strip();
  }

  /** Freezes the process, so that connections stay open and nothing is answered. */
  public void pause() throws Exception {
    daemon.signal("STOP");
  }

  public void resume() throws Exception {
    daemon.signal("CONT");
  }

  /** Starts it again after {@link #close}, on the same port and empty. */
  public void boot() throws Exception {
    daemon.start(command, () -> new Socket(InetAddress.getLoopbackAddress(), port()));
  }

  /** Kills it. */
  @Override
  public void close() {
    daemon.kill();
  }

  private static Path program(String name) {
    return Machine.program(name, "apt-get install redis-server", Stream.empty());
  }
}
