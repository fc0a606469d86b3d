package dev.firn.it.attach;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Vendor;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Changing a Firn that came by {@code -javaagent}. */
@EnabledOnOs(OS.LINUX)
class ControlIT {
  private static Connection connection;

  @On(Vendor.POSTGRES)
  void setsAndFlushesWhereAttachIsDisabled(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)");
    Launch launch = Launch.underFirn("firn.mode=off", "firn.cache.min-cost=0");
    try (Jvm jvm = launch.options("-XX:+DisableAttachMechanism").start()) {
      long pid = jvm.pid();
      Task read = () -> Sql.rows(connection, "select n from t");
      jvm.run(() -> connection = db.connect());
      jvm.run(read);
      assertThat(jvm.metrics().executions()).isZero();

      Command.run("set", pid, "mode=cache", "cache.staleness=1h").exits(0, "mode in force: cache");
      assertThat(mode(jvm)).isEqualTo("cache");
      jvm.run(() -> Metrics.untilHit(read));
      db.outside("update t set n = 2");
      assertThat(value(jvm)).isEqualTo("1");

      Command.run("flush", pid).succeeds();
      assertThat(value(jvm)).isEqualTo("2");

      jvm.run(() -> Metrics.untilHit(read));
      db.outside("update t set n = 3");
      Command.run("set", pid, "cache.staleness=0").succeeds();
      assertThat(value(jvm)).isEqualTo("3");

      jvm.run(() -> Metrics.untilHit(read));
      Command.run("set", pid, "cache.exclude=table:t").succeeds();
      assertThat(jvm.call(() -> Metrics.reasonOf(read))).isEqualTo("excluded");

      Command.run("set", pid, "mode=off", "cache.staleness=5").exits(2, "with its unit");
      assertThat(mode(jvm)).isEqualTo("cache");
    }
  }

  @On(Vendor.POSTGRES)
  void forgetsWhatItKnewWhileItWasOff(Database db) throws Exception {
    db.outside(
        "create table t (n int)",
        "insert into t values (1)",
        "create schema other",
        "create table other.t as select 3 as n");
    String[] settings = {"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"};
    try (Jvm jvm = Launch.underFirn(settings).start()) {
      Task read = () -> Sql.rows(connection, "select n from t");
      jvm.run(() -> connection = db.connect());
      int expected = 2;
      for (String unseen : List.of("update t set n = 2", "set search_path = other")) {
        jvm.run(() -> Metrics.untilHit(read));
        Command.run("set", jvm.pid(), "mode=off").succeeds();
        jvm.run(() -> Sql.run(connection, unseen));
        Command.run("set", jvm.pid(), "mode=cache").succeeds();
        assertThat(value(jvm)).isEqualTo(String.valueOf(expected++));
      }
    }
  }

  @On(Vendor.H2)
  void changesSampling(Database db) throws Exception {
    try (Collector collector = new Collector();
        Jvm jvm = Launch.underFirn(collector.settings()).start()) {
      Command.run(
              "set", jvm.pid(), "otel.traces.sampler=traceidratio", "otel.traces.sampler.arg=0%")
          .succeeds();
      jvm.run(() -> Sql.rows(db.connect(), "select 1 as unsampled"));
      Command.run("set", jvm.pid(), "otel.traces.sampler.arg=1").succeeds();
      jvm.run(() -> Sql.rows(db.connect(), "select 1 as wanted"));
      collector.await(1, "wanted");
      assertThat(collector.received()).doesNotContain("unsampled");
    }
  }

  @Test
  void followsAConfigMapAndKeepsTheLastGoodSettings() throws Exception {
    Path volume = Machine.scratchDirectory();
    publish(volume, "firn.mode=cache");
    Path file = Files.createSymbolicLink(volume.resolve("firn"), Path.of("..data/firn"));
    try (Jvm jvm = Launch.underFirn("firn.config=" + file, "firn.mode=observe").start()) {
      assertThat(mode(jvm)).isEqualTo("cache");

      publish(volume, "firn.mode=of");
      jvm.awaitOutput("keeping the last good settings: firn.mode: 'of' is not");
      assertThat(mode(jvm)).isEqualTo("cache");

      publish(volume, "firn.mode=off");
      Await.until("the kill switch", () -> mode(jvm).equals("off"));
    }
  }

  @Test
  void startsDespiteMistakesAndTakesAnotherPort() throws Exception {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Jvm jvm =
            Launch.withoutAgent()
                .environment("FIRN_CACHE_STALNESS", "1s")
                .options(
                    "-javaagent:%s=mode=cache,http.port=%d"
                        .formatted(Launch.AGENT_JAR, busy.getLocalPort()))
                .start()) {
      assertThat(jvm.output()).contains("did you mean firn.cache.staleness?", "cannot listen");
      Command.run("set", jvm.pid(), "http.port=" + jvm.port()).exits(0, "caching stays off");
      assertThat(mode(jvm)).isEqualTo("observe");
    }
  }

  @Test
  void keepsItsSocketPrivateAndInPlaceUntilTheJvmEnds() throws Exception {
    long pid;
    try (Jvm jvm = Launch.underFirn().start()) {
      pid = jvm.pid();
      Path directory = filesOf(pid).get(0);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
          .isEqualTo("rwx------");
      Files.delete(directory.resolve("control"));
      Command.run("flush", pid).succeeds();
    }
    assertThat(filesOf(pid)).isEmpty();
  }

  /** What Firn has in {@code /tmp} for this process. */
  static List<Path> filesOf(long pid) throws Exception {
    try (Stream<Path> files = Files.list(Path.of("/tmp"))) {
      return files
          .filter(file -> file.toString().matches(".*/\\.firn_\\d+_" + pid + "\\b.*"))
          .toList();
    }
  }

  private static String value(Jvm jvm) throws Exception {
    return jvm.call(() -> Sql.value(connection, "select n from t"));
  }

  private static String mode(Jvm jvm) throws Exception {
    return String.join(",", jvm.metrics().by("firn_mode", "mode").keySet());
  }

  /** As the kubelet does it: a new directory, then a link renamed over the old one. */
  private static void publish(Path volume, String text) throws Exception {
    Path version = Files.createTempDirectory(volume, "..version");
    Files.writeString(version.resolve("firn"), text);
    Path link = Files.createSymbolicLink(volume.resolve("..data_tmp"), version.getFileName());
    Files.move(link, volume.resolve("..data"), ATOMIC_MOVE);
  }
}
