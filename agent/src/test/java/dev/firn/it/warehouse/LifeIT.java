package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.AT_ANY_COST;
import static dev.firn.it.warehouse.Copies.CACHE;
import static dev.firn.it.warehouse.Copies.SALES;
import static dev.firn.it.warehouse.Copies.TOTAL;
import static dev.firn.it.warehouse.Copies.ask;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.attach.Traces;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;

/** The add-on, its files, its budgets, and what is left when it stops. */
class LifeIT {
  private final Path directory = Machine.scratchDirectory().resolve("it's new");
  private final String on = "firn.warehouse.dir=" + directory;

  LifeIT() throws IOException {}

  @On(POSTGRES)
  void withoutTheAddOnItSaysSoAndCachesAsBefore(Database db) throws Exception {
    db.outside(SALES);
    Path alone = Files.copy(Launch.AGENT_JAR, directory.resolveSibling("firn-agent.jar"));
    try (Jvm jvm =
        Launch.withoutAgent()
            .options("-javaagent:" + alone)
            .settings(CACHE, AT_ANY_COST, on)
            .start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            Copies.until("none", () -> Sql.rows(connection, TOTAL, 0));
          });
      assertThat(jvm.output())
          .contains("cannot read " + alone.resolveSibling("firn-warehouse.jar"));
      assertThat(directory).doesNotExist();
    }
  }

  @On(POSTGRES)
  void attachSuspendResumeAndDetach(Database db) throws Exception {
    db.outside(SALES);
    Path temporary = Machine.scratchDirectory();
    try (Collector collector = new Collector();
        Jvm jvm =
            Launch.withoutAgent()
                .settings(collector.settings())
                .settings("java.io.tmpdir=" + temporary)
                .start()) {
      Command.run("attach", jvm.pid(), CACHE, AT_ANY_COST, on).succeeds();
      Traces.noteLoader(jvm);
      assertThat(mappedBy(jvm)).doesNotContain("duckdb");
      serve(jvm, db);
      jvm.run(
          () -> assertThat(DriverManager.drivers()).noneMatch(d -> d.toString().contains("duck")));
      assertThat(temporary).isEmptyDirectory();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(onlyFolder())))
          .isEqualTo("rwx------");
      assertThat(
              collector
                  .await(1, span -> span.attributes().containsValue("warehouse"))
                  .get(0)
                  .attributes())
          .containsEntry("firn.warehouse.percent_scanned", 100L)
          .containsEntry("firn.warehouse.blocks", 1L)
          .containsEntry("firn.warehouse.blocks_pruned", 0L);
      collector.await(
          1, span -> "not_copied".equals(span.attributes().get("firn.warehouse.reason")));

      Command.run("suspend", jvm.pid()).exits(0, "suspended");
      assertThat(directory).isEmptyDirectory();
      assertThat(jvm.metrics().sum("firn_warehouse_running")).isZero();
      serve(jvm, db);

      Command.run("detach", jvm.pid()).succeeds();
      Traces.assertNone(jvm);
      assertThat(directory).isEmptyDirectory();
    }
  }

  @On(POSTGRES)
  void jvmsShareADirectoryAndClearUpAfterACrash(Database db) throws Exception {
    db.outside(SALES);
    Path own = Files.createDirectories(directory.resolve("not-firns"));
    try (Jvm second = Launch.underFirn(CACHE, AT_ANY_COST, on).start()) {
      Jvm first = Launch.underFirn(CACHE, AT_ANY_COST, on).start();
      serve(first, db);
      Path abandoned = onlyFolder();
      serve(second, db);
      assertThat(folders()).hasSize(2);

      ProcessHandle.of(first.pid()).orElseThrow().destroyForcibly();
      first.awaitExit();
      Command.run("set", second.pid(), "warehouse.idle=1s").succeeds();
      Await.until("the leftover to go", () -> !Files.exists(abandoned));

      serve(second, db);
      Await.until("the idle warehouse to suspend", () -> folders().isEmpty());
      serve(second, db);
    }
    assertThat(directory.toFile().list()).containsExactly(own.getFileName().toString());
  }

  @On(POSTGRES)
  void noRoomAndAnUnusableDirectoryCostOnlySpeed(Database db) throws Exception {
    db.outside("create table t as select id, md5(id::text) x from generate_series(1, 100000) id");
    String query = "select count(distinct x) from t where id < 5 and id <> ?";
    try (Jvm jvm =
        Launch.underFirn(CACHE, AT_ANY_COST, on, "firn.warehouse.max-size=1MB").start()) {
      refuse(jvm, db, query, "no_room");
      assertThat(jvm.output()).contains("could not copy public.t: firn.warehouse.max-size");
      assertThat(jvm.metrics().sum("firn_warehouse_disk_bytes")).isZero();

      Path file = Files.createFile(directory.resolveSibling("a-file"));
      Command.run("set", jvm.pid(), "warehouse.dir=" + file).succeeds();
      refuse(jvm, db, query, "copy_failed");
      assertThat(jvm.output()).contains(file.toString());
      assertThat(jvm.metrics().faults()).isEmpty();
    }
  }

  @On(POSTGRES)
  void byDefaultOnlySlowScansOfAQuietTableLeadToACopy(Database db) throws Exception {
    db.outside(
        "create table t as select id, md5(id::text) x from generate_series(1, 300000) id",
        "alter table t add primary key (id)",
        "vacuum analyze t");
    // Several times what counts as slow, with no help from further cores.
    String scan =
"""
select count(*) from t where id <> ?
and (x like '%ab%cd%' or x like '%bc%de%' or x like '%cd%ef%' or x like '%de%fa%')""";
    try (Jvm jvm = Launch.underFirn(CACHE, on).start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            Sql.run(connection, "set max_parallel_workers_per_gather = 0");
            for (int i = 0; i < 12; i++) {
              ask(connection, scan);
              db.outside("update t set x = x where id = 1");
            }
            assertThat(Copies.gauge("firn_warehouse_running")).isZero();

            Copies.assertServed(db, connection, scan);
            assertThat(Copies.outcomeOf(() -> ask(connection, "select x from t where id = ?")))
                .isEqualTo("too_cheap");
            assertThat(outcomeOfANewShape(connection, scan)).isEqualTo("served");
            for (int i = 0; i < 3; i++) {
              ask(connection, "select max(md5(x)) from t where id <> ?");
            }
          });
      assertThat(Command.run("advise", jvm.pid()).succeeds().output())
          .containsSubsequence(
              "FASTER IN THE WAREHOUSE",
              "The warehouse answers it.",
              "NOT FOR THE WAREHOUSE",
              "function: ",
              "COPIED TABLE",
              "public.t");
    }
  }

  @On(POSTGRES)
  void theAdvisorEstimatesWithTheTierOff(Database db) throws Exception {
    db.outside("create table n as select generate_series(1, 2000) id");
    try (Jvm jvm = Launch.underFirn().start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            ask(connection, "select count(*) from n a, n b where a.id + b.id <> ?");
            ask(connection, "select count(random()) from n a, n b where a.id + b.id <> ?");
          });
      assertThat(Command.run("advise", jvm.pid()).succeeds().output())
          .containsSubsequence(
              "The tier is off",
              "FASTER IN THE WAREHOUSE",
              "~",
              "NOT FOR THE WAREHOUSE",
              "volatile");
    }
  }

  /** A query that finds the engine's thread slow to wake is rightly left to the database. */
  private static String outcomeOfANewShape(Connection connection, String scan) throws Exception {
    String outcome = "timed_out";
    for (int shape = 0; shape < 10 && outcome.equals("timed_out"); shape++) {
      String query = scan.replace("count(*)", "sum(id) as total" + shape);
      outcome = Copies.outcomeOf(() -> ask(connection, query));
    }
    return outcome;
  }

  private static void serve(Jvm jvm, Database db) throws Exception {
    jvm.run(() -> Copies.assertServed(db, db.connect(), TOTAL));
  }

  private static void refuse(Jvm jvm, Database db, String query, String reason) throws Exception {
    jvm.run(
        () -> {
          Connection connection = db.connect();
          Copies.until(reason, () -> assertThat(ask(connection, query)).containsExactly("4"));
        });
  }

  private static String mappedBy(Jvm jvm) throws IOException {
    return Files.readString(Path.of("/proc/" + jvm.pid() + "/maps"));
  }

  private List<File> folders() {
    return List.of(directory.toFile().listFiles((parent, name) -> name.startsWith("firn-")));
  }

  private Path onlyFolder() {
    assertThat(folders()).hasSize(1);
    return folders().get(0).toPath();
  }
}
