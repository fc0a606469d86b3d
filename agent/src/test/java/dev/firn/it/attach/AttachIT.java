package dev.firn.it.attach;

import static dev.firn.it.harness.Launch.AGENT_JAR;
import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.OtelAgent;
import dev.firn.it.harness.Sql;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class AttachIT {
  private static final String CACHING = "mode=cache,cache.min-cost=0";
  private static final String[] FEW_SPANS = {
    "otel.traces.sampler=traceidratio", "otel.traces.sampler.arg=0.02"
  };
  private static final String READ = "select n from t order by n";

  private static Connection early;
  private static PreparedStatement earlyUpdate;
  private static ResultSet halfRead;

  @On({POSTGRES, MYSQL, MARIADB, H2})
  void comesAndGoesUnderLoad(Database db) throws Exception {
    cycle(db, 17, 2);
  }

  @On(POSTGRES)
  void comesAndGoesOnLaterJdks(Database db) throws Exception {
    cycle(db, 21, 1);
    db.outside("drop table counter0, counter1");
    cycle(db, 25, 2);
  }

  @On(POSTGRES)
  void comesAndGoesBesideTheOpenTelemetryAgent(Database db) throws Exception {
    try (Collector collector = new Collector()) {
      Launch launch =
          OtelAgent.addTo(Launch.withoutAgent(), collector)
              .settings("otel.instrumentation.common.default-enabled=true");
      cycle(db, launch, collector, 2);
    }
  }

  private static void cycle(Database db, int jdk, int cycles) throws Exception {
    try (Collector collector = new Collector()) {
      cycle(db, Launch.withoutAgent().jdk(jdk).settings(collector.settings()), collector, cycles);
    }
  }

  private static void cycle(Database db, Launch launch, Collector collector, int cycles)
      throws Exception {
    try (Jvm jvm = launch.settings(FEW_SPANS).start()) {
      jvm.run(() -> Traffic.start(db));
      for (int i = 0; i < cycles; i++) {
        Command.run("attach", jvm.pid(), CACHING, "cache.staleness=" + i + "s").succeeds();
        Await.until("hits", () -> jvm.metrics().hits() > 1_000);
        Traces.noteLoader(jvm);
        Command.run("detach", jvm.pid()).succeeds();
        Traces.assertNone(jvm);
      }
      assertThat(jvm.call(Traffic::stop)).isPositive();
      assertThat(collector.spans()).isNotEmpty();
    }
  }

  @On(POSTGRES)
  void doesNotMistakeAConnectionFromBeforeForAFreshOne(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)");
    try (Jvm jvm = Launch.withoutAgent().start()) {
      jvm.run(
          () -> {
            early = db.connect();
            earlyUpdate = early.prepareStatement("update t set n = n + 1");
            Sql.run(early, "begin");
            earlyUpdate.executeUpdate();
          });
      Command.run("attach", jvm.pid(), CACHING, "cache.staleness=1h").succeeds();
      jvm.run(
          () -> {
            Connection late = db.connect();
            for (int i = 0; i < 3; i++) {
              Metrics.untilHit(() -> assertThat(Sql.value(late, READ)).isEqualTo("1"));
              assertThat(Sql.value(early, READ)).isEqualTo("2");
            }
            Sql.run(early, "commit");
            Metrics.untilHit(() -> assertThat(Sql.value(late, READ)).isEqualTo("2"));
            assertThat(Metrics.during(earlyUpdate::executeUpdate).executions()).isOne();
            assertThat(Sql.value(late, READ)).isEqualTo("3");
          });
    }
  }

  @On(POSTGRES)
  void respectsARoleThatWasSetBefore(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)");
    String role = db.newUser().user();
    db.asAdmin().outside("grant " + role + " to " + db.user());
    try (Jvm jvm = Launch.withoutAgent().start()) {
      jvm.run(() -> early = db.connect());
      jvm.run(() -> Sql.run(early, "set role " + role));
      Command.run("attach", jvm.pid(), CACHING, "cache.staleness=1h").succeeds();
      jvm.run(
          () -> {
            Connection late = db.connect();
            Metrics.untilHit(() -> Sql.rows(late, READ));
            for (int i = 0; i < 3; i++) {
              assertThatThrownBy(() -> Sql.rows(early, READ))
                  .hasMessageContaining("permission denied");
            }
            Sql.run(early, "reset role");
            Metrics.untilHit(() -> Sql.rows(early, READ));
          });
    }
  }

  @On({POSTGRES, MYSQL, MARIADB, H2})
  void letsAHitBeReadToItsEndAfterDetach(Database db) throws Exception {
    try (Jvm jvm = Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0").start()) {
      jvm.run(
          () -> {
            early = db.connect();
            Sql.run(early, "create table t (n int)", "insert into t values (1), (2), (3)");
            PreparedStatement statement = early.prepareStatement(READ);
            Metrics.untilHit(() -> Sql.rows(statement.executeQuery()));
            assertThat(Metrics.during(() -> halfRead = statement.executeQuery()).hits()).isOne();
            halfRead.next();
          });
      Traces.noteLoader(jvm);
      Command.run("detach", jvm.pid()).succeeds();
      jvm.run(
          () -> {
            assertThat(halfRead.getBigDecimal("n")).isOne();
            assertThat(Sql.rows(halfRead)).containsExactly("2", "3");
            halfRead = null;
          });
      Traces.assertNone(jvm);
    }
  }

  /**
   * With the transformer gone, which a collected loader shows, a redefined class is the original.
   */
  @On(POSTGRES)
  void redefinesOnDetachEveryClassThatItChanged(Database db) throws Exception {
    try (Jvm jvm = Launch.withoutAgent().options("-Xlog:redefine+class+load").start()) {
      jvm.run(() -> Sql.rows(db.connect(), "select 1"));
      Command.run("attach", jvm.pid()).succeeds();
      String untilDetach = jvm.output();
      jvm.run(() -> db.connect().prepareCall("select 1").execute());
      Traces.noteLoader(jvm);
      Command.run("detach", jvm.pid()).succeeds();
      Traces.assertNone(jvm);

      assertThat(redefinedIn(untilDetach)).contains("org.postgresql.jdbc.PgPreparedStatement");
      assertThat(redefinedIn(jvm.output().substring(untilDetach.length())))
          .containsAll(redefinedIn(untilDetach))
          .contains("org.postgresql.jdbc.PgCallableStatement");
    }
  }

  private static List<String> redefinedIn(String log) {
    return Pattern.compile("redefined name=([^,]+)")
        .matcher(log)
        .results()
        .map(name -> name.group(1))
        .toList();
  }

  /** Such an application lacks the JDK's HTTP client, which sends the spans. */
  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void tracesAnApplicationThatIsAModule(int jdk) throws Exception {
    String modules = Launch.jars("/h2/").get(0).toString();
    try (Collector collector = new Collector();
        Jvm jvm =
            Launch.withoutAgent()
                .jdk(jdk)
                .settings(collector.settings())
                .startProgram(
                    "--add-modules=java.sql",
                    "-p",
                    modules,
                    "-m",
                    "com.h2database/org.h2.tools.Shell",
                    "-url",
                    "jdbc:h2:mem:")) {
      jvm.awaitOutput("sql>");
      Command.run("attach", jvm.pid()).succeeds();
      Files.writeString(Path.of("/proc/" + jvm.pid() + "/fd/0"), "select 1 as modular;\n");
      collector.await(1, "modular");
    }
  }

  @Test
  void attachesALoneJarFromABareRuntimeAndThenANewerOne() throws Exception {
    Path jar = Files.copy(AGENT_JAR, Machine.scratchDirectory().resolve("firn agent.jar"));
    Launch bare = Launch.withoutAgent().options("--limit-modules", "java.instrument");
    try (Jvm jvm = Launch.withoutAgent().start()) {
      Command.run(bare, jar, "attach", jvm.pid()).succeeds();
      try (FileSystem zip = FileSystems.newFileSystem(jar)) {
        Path code = zip.getPath("META-INF/firn/dev/firn/control/Session.class");
        String newer = Files.readString(code, ISO_8859_1).replace("flushed the", "FLUSHED THE");
        Files.writeString(code, newer, ISO_8859_1);
      }
      Command.run(bare, jar, "flush", jvm.pid()).exits(0, "flushed the cache");
      Command.run(bare, jar, "detach", jvm.pid()).succeeds();

      Command.run(bare, jar, "attach", jvm.pid()).succeeds();
      Command.run(bare, jar, "flush", jvm.pid()).exits(0, "FLUSHED THE cache");
    }
  }
}
