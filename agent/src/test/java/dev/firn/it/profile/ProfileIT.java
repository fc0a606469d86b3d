package dev.firn.it.profile;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.history.report.Reports;
import dev.firn.history.report.RunningStatement;
import dev.firn.history.report.ServerProfile;
import dev.firn.history.report.ServerProfile.Step;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Shown;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import java.sql.Connection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Every query counts as slow here. Each test has a table named like its database. */
class ProfileIT {
  private static final String SECRET = "s3cr3t";

  private static Collector collector;
  private static Jvm jvm;
  private static Reports reports;
  private static int changes;
  private static Connection passer;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    Launch launch = Launch.underFirn("firn.cache.min-cost=0", "otel.bsp.schedule.delay=50");
    jvm = Shown.prepare(launch.settings(collector.settings())).start();
    reports = Shown.reports(jvm);
  }

  @AfterAll
  static void stop() throws Exception {
    collector.close();
    jvm.close();
  }

  @BeforeEach
  void createTable(Database db) throws Exception {
    String digits = "(select 0 as n" + " union all select 0".repeat(9) + ")";
    db.outside(
        "create table %s (id int primary key, kind int, word varchar(300))".formatted(db.name()),
        """
        insert into %s select row_number() over (), row_number() over () %% 3, repeat('w', 200)
        from %2$s a, %2$s b, %2$s c, (select 1 union select 2) d"""
            .formatted(db.name(), digits),
        (db.vendor() == POSTGRES ? "analyze " : "analyze table ") + db.name());
  }

  @AfterEach
  void nothingWentWrong() throws Exception {
    assertThat(jvm.metrics().faults()).as(jvm.output()).isEmpty();
  }

  @On({POSTGRES, MYSQL, MARIADB})
  void namesWhatIsWrongAndShowsNoValue(Database db) throws Exception {
    profileIn("observe");
    String from = " from %1$s a join %1$s b on ".formatted(db.name());
    String secrets = " where a.word <> '" + SECRET + "\u0001<' and b.word <> ? and b.id > ?";
    String sort = "select id as sorted from " + db.name() + " order by word, kind desc";
    jvm.run(
        () -> {
          Connection connection = db.connect();
          Sql.run(
              connection,
              db.vendor() == POSTGRES ? "set work_mem = 64" : "set sort_buffer_size = 32768");
          for (int i = 0; i < 2; i++) {
            Sql.rows(connection, sort);
            Sql.rows(
                connection,
                "select count(*) as exploding" + from + "a.kind = b.kind" + secrets,
                SECRET,
                0);
            Sql.rows(
                connection,
                "select count(*) as healthy" + from + "a.id = b.id" + secrets,
                SECRET,
                0);
          }
        });

    assertThat(profileOf(db, "sorted").spills())
        .map(ServerProfile.Spill::operation)
        .contains("Sort");
    assertThat(profileOf(db, "exploding").explodingJoins())
        .singleElement()
        .satisfies(join -> assertThat(join.tables()).containsExactly(db.name()))
        .satisfies(join -> assertThat(join.rowsOut().estimated()).isTrue());
    ServerProfile healthy = profileOf(db, "healthy");
    assertThat(healthy.explodingJoins()).isEmpty();
    assertThat(steps(healthy.plan())).anyMatch(step -> step.inputs().size() == 2);
    assertThat(healthy.tier()).isEqualTo("local");
    assertThat(healthy.cachedShare().estimated()).isEqualTo(db.vendor() != POSTGRES);
    assertThat(jvm.metrics().sum("firn_server_queries_total", "database=" + db.name()))
        .isEqualTo(3);
    collector.await(
        1,
        span ->
            "local".equals(span.attributes().get("firn.server.tier"))
                && span.sql().contains(db.name()));
    assertThat(List.of(healthy, reports.findings(), jvm.output(), collector.received()).toString())
        .doesNotContain(SECRET);
  }

  @On(POSTGRES)
  void tellsStorageFromTheBuffersInsideATransaction(Database db) throws Exception {
    profileIn("observe");
    String read = "select sum(kind) as cold from " + db.name();
    jvm.run(
        () -> {
          Connection connection = db.connect();
          Sql.rows(connection, read);
          // The new file is written past the buffers, and with no index to build nothing reads it.
          db.outside(
              "alter table %1$s drop constraint %1$s_pkey".formatted(db.name()),
              "vacuum full " + db.name());
          connection.setAutoCommit(false);
          Sql.rows(connection, read);
          connection.commit();
        });

    ServerProfile cold = profileOf(db, "cold");
    assertThat(cold.tier()).isEqualTo("remote");
    assertThat(cold.cachedShare().estimated()).isFalse();
    assertThat(cold.cachedShare().value()).isLessThan(0.1);
  }

  @On({POSTGRES, MYSQL, MARIADB})
  void theApplicationCannotTell(Database db) throws Exception {
    String otherProtocol =
        db.vendor() == POSTGRES
            ? "preferQueryMode=simple&autosave=always"
            : "useServerPrepStmts=true";
    assertUnnoticed(db.withOption(otherProtocol), "observe");
    assertUnnoticed(db, "cache");
  }

  @On({POSTGRES, MYSQL, MARIADB})
  void aPassingConnectionFindsTheLock(Database db) throws Exception {
    profileIn("observe");
    Database admin = db.vendor() == POSTGRES ? db : db.asAdmin();
    String update = "update " + db.name() + " set kind = 7 where id = 1";
    db.outside("begin", update);
    String holder =
        db.outsideRows(
                db.vendor() == POSTGRES ? "select pg_backend_pid()" : "select connection_id()")
            .get(0);
    jvm.run(
        () -> {
          passer = admin.connect();
          assertThat(Threads.start(() -> Sql.update(admin.connect(), update))).isNotDone();
        });

    assertThat(awaitBlock(db).bySessions()).containsExactly(Long.valueOf(holder));
    db.outside("rollback");
    Await.until("the update's end", () -> reports.running().isEmpty());
  }

  @On({MYSQL, MARIADB})
  void aUserLockShowsWithoutAnyPrivilege(Database db) throws Exception {
    profileIn("cache");
    String lock = "select get_lock('" + SECRET + "', 60)";
    db.outside(lock);
    jvm.run(
        () -> {
          passer = db.connect();
          assertThat(Threads.start(() -> Sql.rows(db.connect(), lock))).isNotDone();
        });

    assertThat(awaitBlock(db).lock()).isEqualTo("User lock");
    db.outside("do release_all_locks()");
    Await.until("the wait's end", () -> reports.running().isEmpty());
  }

  private static RunningStatement.Blocked awaitBlock(Database db) throws Exception {
    Await.until(
        "the lock to show",
        () -> {
          jvm.run(() -> Sql.rows(passer, "select kind, now() from " + db.name() + " where id = 2"));
          return !blocks().isEmpty();
        });
    return blocks().get(0);
  }

  private static void assertUnnoticed(Database db, String mode) throws Exception {
    profileIn(mode);
    assertThat(jvm.call(() -> Habits.of(db))).as(mode).isEqualTo(Habits.of(db));
    assertThat(profileOf(db, "paged").plan()).isNotNull();
    assertThat(profileOf(db, "uncommitted_rows").plan()).isNotNull();
  }

  /** A changed setting also renews the budget. */
  private static void profileIn(String mode) throws Exception {
    String slow = "profile.min-duration=" + ++changes + "us";
    Command.run("set", jvm.pid(), "mode=" + mode, "profile=true", slow).succeeds();
  }

  private static ServerProfile profileOf(Database db, String word) {
    String id =
        reports.shapes().stream()
            .map(shape -> shape.query())
            .filter(query -> query.text().contains(word) && query.text().contains(db.name()))
            .findAny()
            .orElseThrow()
            .id();
    return Objects.requireNonNull(reports.shape(id).orElseThrow().profile(), word);
  }

  private static List<RunningStatement.Blocked> blocks() {
    return reports.running().stream()
        .map(RunningStatement::blocked)
        .filter(Objects::nonNull)
        .toList();
  }

  private static Stream<Step> steps(Step step) {
    return Stream.concat(Stream.of(step), step.inputs().stream().flatMap(ProfileIT::steps));
  }
}
