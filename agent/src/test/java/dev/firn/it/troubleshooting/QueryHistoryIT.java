package dev.firn.it.troubleshooting;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.history.report.Finding.Kind;
import dev.firn.history.report.PastExecution;
import dev.firn.history.report.Reports.Selection;
import dev.firn.history.report.RunningStatement;
import dev.firn.it.compat.Pool;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import dev.firn.model.Tier;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the default mode shows of real drivers and pools. */
class QueryHistoryIT extends HistoryCase {
  private static final String HERE = QueryHistoryIT.class.getName();

  private static Collector collector;
  private static Database database;

  /** In the child: left open from one task to the next. */
  private static Connection held;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    database =
        start(
            Launch.underFirn(collector.settings())
                .settings("p6spy.config.appender=com.p6spy.engine.spy.appender.StdoutLogger")
                .libraries(""));
    database.outside("create table t as select n, 'row-secret' s from generate_series(1, 30) n");
  }

  @AfterAll
  static void stopCollector() {
    collector.close();
  }

  @Test
  void findsAnExecutionByTheIdInItsSpan() throws Exception {
    Database db = database;
    jvm.run(() -> readSlowly(db));
    Collector.Span span = collector.await(1, each -> each.sql().contains("traced")).get(0);

    PastExecution found =
        reports.execution((String) span.attributes().get("firn.query.id")).orElseThrow();
    assertThat(found.traceId()).isEqualTo(span.traceId());
    assertThat(found.status()).isEqualTo(PastExecution.Status.SUCCEEDED);
    assertThat(found.rows()).isEqualTo(30);
    assertThat(found.tier()).isEqualTo(Tier.DATABASE);
    assertThat(found.caller().innermost()).startsWith(HERE + ".readSlowly(");
    assertThat(found.times().executing()).isGreaterThan(ofMillis(60));
    assertThat(found.times().fetching()).isGreaterThan(ofMillis(90));
    assertThat(reports.execution("no such id")).isEmpty();
  }

  private static void readSlowly(Database db) throws Exception {
    try (Connection connection = db.open();
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery("select pg_sleep(0.002) traced from t");
      while (rows.next()) {
        Thread.sleep(3);
      }
    }
  }

  @Test
  void showsAFailureButNoValue() throws Exception {
    Database db = database;
    jvm.run(
        () -> {
          try (Connection connection = db.open()) {
            Sql.rows(
                connection, "select s from t /* secret */ where s <> ? or s = 'secret'", "secret");
            assertThatThrownBy(() -> Sql.rows(connection, "select s::int from t"))
                .hasMessageContaining("secret");
          }
        });

    assertThat(reports.executions(Selection.FAILED, 10))
        .anyMatch(failed -> "22P02".equals(failed.failure().sqlState()));
    List<Object> everything =
        List.of(
            reports.executions(Selection.RECENT, 1_000),
            reports.shapes(),
            reports.advice(),
            reports.explain("select 'secret' from t"));
    assertThat(everything.toString()).contains("where s <> ?").doesNotContain("secret");
  }

  @Test
  void showsWhatRunsNowAndChartsItBeforeItEnds() throws Exception {
    Database db = database;
    db.outside("select pg_advisory_lock(1)");
    Future<?> waiting = Threads.start(() -> jvm.call(() -> waitForLock(db)));
    Await.until(
        "a running statement in the chart",
        () ->
            reports.running().stream().anyMatch(each -> each.age().toMillis() > 200)
                && reports.overview().lastMinutes().stream().anyMatch(l -> l.running() > 0.9));

    RunningStatement running = reports.running().get(0);
    assertThat(running.query().text()).contains("pg_advisory_lock");
    assertThat(running.caller().frames()).anyMatch(f -> f.startsWith(HERE + ".waitForLock("));
    db.outside("select pg_advisory_unlock(1)");
    waiting.get();
    assertThat(reports.running()).isEmpty();
    assertThat(reports.execution(running.id())).isPresent();
  }

  private static String waitForLock(Database db) throws SQLException {
    try (Connection connection = db.open()) {
      return Sql.value(connection, "select pg_advisory_lock(1)");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIKARI", "DBCP", "TOMCAT", "C3P0", "ROUTER_OVER_HIKARI_OVER_P6SPY"})
  void timesTheWaitForAPool(Pool.Kind kind) throws Exception {
    Database db = database;
    String alias = "waited_" + kind.name() + "_";
    jvm.run(
        () -> {
          try (Pool pool = kind.open(db)) {
            waitBehindHolder(pool, "select count(*) " + alias + " from t");
          }
        });

    PastExecution.Times times = shape(alias).executions().get(0).times();
    assertThat(times.connection()).isGreaterThan(ofMillis(100));
    assertThat(times.total()).isGreaterThanOrEqualTo(times.connection().plus(times.executing()));
  }

  private static void waitBehindHolder(Pool pool, String sql) throws Exception {
    FutureTask<String> waiting =
        new FutureTask<>(
            () -> {
              try (Connection connection = pool.source().getConnection()) {
                return Sql.value(connection, sql);
              }
            });
    try (Connection holder = pool.source().getConnection()) {
      Sql.value(holder, "select 1");
      Thread waiter = new Thread(waiting);
      waiter.start();
      Await.until("the waiter", () -> waiter.getState().name().endsWith("WAITING"));
      Thread.sleep(150);
    }
    waiting.get();
  }

  @Test
  void namesALoopThatBorrowsForEachQuery() throws Exception {
    Database db = database;
    jvm.run(
        () -> {
          try (Pool pool = Pool.Kind.HIKARI.open(db)) {
            for (int request = 0; request < 40; request++) {
              borrowFor(pool, "select s separate from t where n = " + request);
            }
            for (String n : borrowFor(pool, "select n listed from t")) {
              borrowFor(pool, "select s looped from t where n = " + n);
            }
          }
        });

    assertThat(findings(Kind.N_PLUS_ONE, "separate")).isEmpty();
    assertThat(findings(Kind.N_PLUS_ONE, "looped"))
        .singleElement()
        .matches(loop -> loop.why().contains("each of the 30 rows"))
        .matches(loop -> loop.caller().frames().toString().contains(HERE + ".borrowFor("));
  }

  private static List<String> borrowFor(Pool pool, String sql) throws SQLException {
    try (Connection connection = pool.source().getConnection()) {
      return Sql.rows(connection, sql);
    }
  }

  @Test
  void namesHugeResultsWhetherWholeOrStreamed() throws Exception {
    Database db = database;
    jvm.run(
        () -> {
          try (Connection connection = db.open();
              Statement statement = connection.createStatement()) {
            Sql.rows(connection, "select generate_series(1, 10000) modest");
            Sql.rows(connection, "select generate_series(1, 60000) whole");
            connection.setAutoCommit(false);
            statement.setFetchSize(5_000);
            Sql.rows(statement.executeQuery("select generate_series(1, 60000) streamed"));
          }
        });

    assertThat(findings(Kind.HUGE_RESULT, ""))
        .hasSize(2)
        .allMatch(huge -> huge.what().contains("60,000 rows"))
        .allMatch(huge -> huge.caller().frames().toString().contains(HERE));
  }

  @Test
  void namesATransactionLeftOpenButNoneThatEnded() throws Exception {
    Database db = database;
    jvm.run(
        () -> {
          begin(db.connect(), "committed").commit();
          begin(db.connect(), "rolled_back").rollback();
          begin(db.connect(), "switched").setAutoCommit(true);
          begin(db.connect(), "closed").close();
          Sql.run(db.connect(), "begin", "select n ended_in_sql from t", "commit");
          held = begin(db.connect(), "left_open");
        });
    Await.until("the finding", () -> !findings(Kind.LONG_TRANSACTION, "left_open").isEmpty());
    jvm.run(() -> held.close());

    assertThat(findings(Kind.LONG_TRANSACTION, ""))
        .singleElement()
        .matches(open -> open.times() == 1)
        .matches(open -> open.caller().frames().toString().contains(HERE + ".begin("));
  }

  private static Connection begin(Connection connection, String alias) throws SQLException {
    connection.setAutoCommit(false);
    Sql.rows(connection, "select count(*) " + alias + " from t");
    return connection;
  }
}
