package dev.firn.it.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Describes a child JVM. By default it exports no spans, serves metrics on a free port, and has the
 * test classes, the drivers, JUnit and AssertJ on its class path, but none of Firn's own classes.
 *
 * <pre>
 * try (Jvm jvm = Launch.underFirn("firn.mode=cache").jdk(21).libraries("HikariCP").start()) {
 *   jvm.run(() -> Sql.rows(db.connect(), "select 1"));
 *   assertThat(jvm.metrics().executions()).isOne();
 * }
 * </pre>
 */
public final class Launch {
  public static final Path AGENT_JAR =
      Path.of(System.getProperty("harness.agent", "target/firn-agent.jar")).toAbsolutePath();

  static final String PORT_SETTING = "firn.http.port";

  private final Map<String, String> properties = new LinkedHashMap<>();
  private final Map<String, String> environment = new LinkedHashMap<>();
  private final Set<String> classPath = new LinkedHashSet<>();
  private final List<String> options = new ArrayList<>();
  private final List<String> wrapper = new ArrayList<>();
  private Path javaHome = Path.of(System.getProperty("java.home"));

  private Launch() throws IOException {
    // Children are short-lived, so they favour a quick start. Later options override these.
    options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");
    settings("h2.bindAddress=127.0.0.1");
    settings("otel.traces.exporter=none", PORT_SETTING + "=" + Machine.freePort());
    Stream.of(
            "test-classes",
            "/postgresql/",
            "/h2/",
            "/mariadb-java-client/",
            "/mysql-connector-j/",
            "/sqlite-jdbc/",
            "/org/junit/",
            "/opentest4j/",
            "/assertj-core/")
        .flatMap(Launch::matching)
        .forEach(this::classPath);
  }

  /** A JVM under the packaged jar, with settings such as {@code firn.mode=cache}. */
  public static Launch underFirn(String... settings) throws IOException {
    return withoutAgent().options("-javaagent:" + AGENT_JAR).settings(settings);
  }

  /** A plain JVM. To give agents arguments or an order, add them as {@link #options}. */
  public static Launch withoutAgent() throws IOException {
    return new Launch();
  }

  /** The jars of the test class path whose path contains the text. There must be some. */
  public static List<Path> jars(String text) {
    List<Path> found = matching(text).toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException("Nothing on the test class path matches " + text);
    }
    return found;
  }

  /** Sets system properties, each given as {@code name=value}. A bare name unsets one. */
  public Launch settings(String... settings) {
    for (String setting : settings) {
      String[] nameAndValue = setting.split("=", 2);
      properties.compute(
          nameAndValue[0], (name, old) -> nameAndValue.length == 2 ? nameAndValue[1] : null);
    }
    return this;
  }

  public Launch options(String... jvmOptions) {
    options.addAll(List.of(jvmOptions));
    return this;
  }

  public Launch environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Adds {@link #jars} of the test class path. The empty text adds them all. */
  public Launch libraries(String... texts) {
    Stream.of(texts).flatMap(text -> jars(text).stream()).forEach(this::classPath);
    return this;
  }

  /** Puts the oldest supported drivers, which the build copies, ahead of the current ones. */
  public Launch oldDrivers() {
    List<String> current = List.copyOf(classPath);
    classPath.clear();
    Machine.children(AGENT_JAR.resolveSibling("old-drivers")).forEach(this::classPath);
    classPath.addAll(current);
    return this;
  }

  /** Takes entries off the class path. */
  public Launch withoutLibrary(String text) {
    classPath.removeIf(entry -> entry.contains(text));
    return this;
  }

  public Launch classPath(Path entry) {
    classPath.add(entry.toString());
    return this;
  }

  /** Runs on the JDK with this feature version. */
  public Launch jdk(int version) throws IOException {
    return javaHome(Machine.jdk(version));
  }

  public Launch javaHome(Path home) {
    javaHome = home;
    return this;
  }

  /** Puts a command such as {@code nice} in front of {@code java}. */
  public Launch wrappedIn(String... command) {
    wrapper.addAll(List.of(command));
    return this;
  }

  /** Starts a JVM that waits for tasks. */
  public Jvm start() throws Exception {
    Path socket = Machine.scratchDirectory().resolve("child");
    Jvm jvm = spawn(socket, List.of(Child.class.getName(), socket.toString()));
    jvm.awaitOutput(Child.READY);
    return jvm;
  }

  /** Starts a program instead: a main class or {@code -jar} and a file, then its arguments. */
  public Jvm startProgram(String... arguments) throws IOException {
    return spawn(null, List.of(arguments));
  }

  private static Stream<Path> matching(String text) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> entry.replace(File.separatorChar, '/').contains(text))
        .map(Path::of)
        .filter(entry -> !entry.endsWith("classes") && !entry.equals(AGENT_JAR));
  }

  private Jvm spawn(Path socket, List<String> arguments) throws IOException {
    Path logs = Files.createDirectories(AGENT_JAR.resolveSibling("jvms"));
    Path output = Files.createTempFile(logs, "jvm-", ".log");
    List<String> command = new ArrayList<>(wrapper);
    command.add(javaHome.resolve("bin/java").toString());
    command.addAll(options);
    properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.add("-D" + Outside.SOCKET_PROPERTY + "=" + Outside.socket());
    command.add("-D" + Child.OUTPUT_PROPERTY + "=" + output);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(arguments);

    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.matches("(FIRN|OTEL|JAVA_TOOL)_.*"));
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    return new Jvm(process, socket, output, properties.get(PORT_SETTING));
  }
}
