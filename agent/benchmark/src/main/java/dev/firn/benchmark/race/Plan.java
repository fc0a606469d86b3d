package dev.firn.benchmark.race;

import dev.firn.it.harness.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** How one part is to run: for how long, which cases, and in what JVMs. It owns what it starts. */
public final class Plan implements AutoCloseable {
  public static final Path ROOT = Path.of(System.getProperty("benchmark.root", "."));

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final String part;
  private final double length;
  private final String caseText;
  private final boolean profile;
  private int profiles;

  public Plan(String part, double length, String caseText, boolean profile) {
    this.part = part;
    this.length = length;
    this.caseText = caseText;
    this.profile = profile;
  }

  /** Whether the user asked for this case. If so, it is announced. */
  public boolean begins(String name) {
    boolean wanted = name.contains(caseText);
    if (wanted) {
      System.err.println(part + ": " + name);
    }
    return wanted;
  }

  /** Whether it is a smoke run, for which little data will do. */
  public boolean isShortened() {
    return length < 1;
  }

  public int rounds(int inFullRun) {
    return (int) Math.max(3, Math.round(inFullRun * length));
  }

  public Duration seconds(double inFullRun) {
    return Duration.ofMillis(Math.round(1000 * inFullRun * length));
  }

  /** Closes the server or JVM when the part ends. */
  public <T extends AutoCloseable> T own(T resource) {
    started.push(resource);
    return resource;
  }

  public Launch noAgent() throws IOException {
    return asInProduction(Launch.withoutAgent());
  }

  /** Firn with its defaults but for these settings, and with tracing off. */
  public Launch firn(String... settings) throws IOException {
    Launch launch = asInProduction(Launch.underFirn(settings));
    if (profile) {
      Path directory = Files.createDirectories(ROOT.resolve("agent/benchmark/target/profiles"));
      Path file = directory.resolve(part + "-" + ++profiles + ".jfr");
      System.err.println("Recording " + String.join(" ", settings) + " into " + file);
      launch.options(
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints",
          "-XX:StartFlightRecording=settings=profile,filename=" + file);
    }
    return launch;
  }

  /** The OpenTelemetry agent at its lightest: JDBC spans and nothing else. */
  public Launch openTelemetry() throws IOException {
    return noAgent()
        .options("-javaagent:" + openTelemetryJar())
        .settings(
            "otel.instrumentation.common.default-enabled=false",
            "otel.instrumentation.jdbc.enabled=true",
            "otel.metrics.exporter=none",
            "otel.logs.exporter=none",
            "otel.resource.providers.aws.enabled=false",
            "otel.resource.providers.azure.enabled=false",
            "otel.resource.providers.cloudfoundry.enabled=false",
            "otel.resource.providers.gcp.enabled=false");
  }

  public static Path openTelemetryJar() {
    return Launch.jars("/opentelemetry-javaagent/").get(0);
  }

  @Override
  public void close() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }

  /** Undoes the harness's flags, which favour a quick start over speed. */
  private static Launch asInProduction(Launch launch) {
    return launch
        .options("-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xmx2g")
        .libraries("firn-benchmark.jar", "-tests.jar");
  }
}
