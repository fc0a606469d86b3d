package dev.firn.it.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Sql;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.logging.LogManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong around telemetry costs a log line, never the application. */
class MishapsIT {
  private static final int QUERIES = 100;

  @Test
  void aBusyPortCostsOneLineAndSpansAreFlushedAtExit() throws Exception {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Collector collector = new Collector();
        Jvm jvm =
            Launch.underFirn(collector.settings())
                .settings("firn.http.port=" + busy.getLocalPort(), "otel.bsp.schedule.delay=1h")
                .startProgram(Program.class.getName())) {
      assertThat(jvm.awaitExit()).isZero();
      assertThat(complaints(jvm)).singleElement().asString().contains(":" + busy.getLocalPort());
      assertThat(collector.spans()).hasSize(QUERIES);
    }
  }

  @Test
  void anAbsentCollectorCostsOneLineAndIsUsedWhenItComes() throws Exception {
    int port = Machine.freePort();
    try (Jvm jvm =
        Launch.underFirn(Collector.settingsFor(port))
            .settings("otel.exporter.otlp.endpoint=http://me:hunter2@127.0.0.1:" + port)
            .start()) {
      for (int round = 1; round <= 3; round++) {
        int lost = round * QUERIES;
        jvm.run(MishapsIT::query);
        Await.until("drops", () -> jvm.metrics().sum("firn_spans_dropped_total") == lost);
      }
      try (Collector collector = new Collector(port)) {
        Await.until(
            "spans",
            () -> {
              jvm.run(MishapsIT::query);
              return !collector.spans().isEmpty();
            });
      }
      assertThat(complaints(jvm))
          .singleElement()
          .asString()
          .contains("http://127.0.0.1:" + port + " cannot be reached");
    }
  }

  @Test
  void aSilentCollectorDoesNotKeepTheJvmAlive() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Jvm jvm =
            Launch.underFirn(Collector.settingsFor(silent.getLocalPort()))
                .settings("otel.exporter.otlp.timeout=1h", "otel.bsp.export.timeout=1h")
                .startProgram(Program.class.getName())) {
      assertThat(jvm.awaitExit()).isZero();
      assertThat(complaints(jvm)).singleElement().asString().contains("spans are lost");
    }
  }

  @Test
  void aRequestForGrpcCostsOneLine() throws Exception {
    try (Collector collector = new Collector();
        Jvm jvm =
            Launch.underFirn(collector.settings())
                .environment("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
                .startProgram(Program.class.getName())) {
      assertThat(jvm.awaitExit()).isZero();
      assertThat(complaints(jvm)).singleElement().asString().contains("grpc", "http/protobuf");
      assertThat(collector.received()).isEmpty();
    }
  }

  @Test
  void aBadHeaderIsNamedButNotQuoted() throws Exception {
    try (Collector collector = new Collector();
        Jvm jvm =
            Launch.underFirn(collector.settings())
                .environment("OTEL_EXPORTER_OTLP_HEADERS", "Authorization: Bearer hunter2")
                .startProgram(Program.class.getName())) {
      assertThat(jvm.awaitExit()).isZero();
      assertThat(complaints(jvm)).singleElement().asString().contains("otel.exporter.otlp.headers");
      assertThat(jvm.output()).doesNotContain("hunter2");
    }
  }

  @Test
  void theApplicationChoosesItsLogManager(@TempDir Path folder) throws Exception {
    // With a configuration file, even the JDK's own loggers start the log manager at once.
    Path configuration = Files.createFile(folder.resolve("logging.properties"));
    try (Collector collector = new Collector();
        Jvm jvm =
            Launch.underFirn(collector.settings())
                .settings("firn.mode=cache", "java.util.logging.config.file=" + configuration)
                .startProgram(ProgramWithLogManager.class.getName())) {
      assertThat(jvm.awaitExit()).as(jvm.output()).isZero();
      assertThat(collector.spans()).hasSize(QUERIES);
    }
  }

  private static List<String> complaints(Jvm jvm) throws Exception {
    return jvm.output()
        .lines()
        .filter(line -> line.matches(".*(no metrics|spans|fault|opentelemetry|Exception).*"))
        .toList();
  }

  private static void query() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      for (int i = 0; i < QUERIES; i++) {
        assertThat(Sql.value(connection, "select " + i)).isEqualTo(Integer.toString(i));
      }
    }
  }

  public static final class OwnLogManager extends LogManager {}

  public static final class ProgramWithLogManager {
    public static void main(String[] arguments) throws SQLException {
      System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
      assertThat(LogManager.getLogManager()).isInstanceOf(OwnLogManager.class);
      query();
    }
  }

  /** Ends by returning, which any thread of Firn's that is no daemon would prevent. */
  public static final class Program {
    public static void main(String[] arguments) throws SQLException {
      query();
    }
  }
}
