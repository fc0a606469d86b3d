package dev.firn.it.telemetry;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** No literal, bind value or password reaches a span, a metric or the log. */
class SecretsIT {
  private static final String MARKER = "hunter2";
  private static final String NUMBER = "735190264";

  /** Many fail on some vendor, which puts the marker in an error text too. */
  private static final List<String> STATEMENTS =
      List.of(
          "select v from vault where v = 'hunter2' or n = 735190264",
          "select v from vault where v in ('it''s hunter2', N'hunter2') or n = -735190264.5e0",
          "select v from vault /* hunter2 /* hunter2 */ */ -- hunter2",
          "select $$hunter2$$, $tag$ $$ hunter2 $tag$ from vault",
          "select E'\\' hunter2' from vault",
          "select cast('hunter2' as integer) from vault",
          "select v from vault where v = 'hunter2",
          "insert into vault values ('hunter2', 735190264)",
          "insert into vault values ('hunter2', 735190264)",
          "create user nobody password 'hunter2'",
          "create user nobody identified by 'hunter2'",
          "create user nobody identified by hunter2",
          "alter user nobody identified by \"hunter2\"");

  private static Collector collector;
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    jvm =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0")
            .settings(collector.settings())
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
    collector.close();
  }

  @On({POSTGRES, MARIADB, H2})
  void hidesValuesInStatementsAndErrors(Database db) throws Exception {
    Metrics before = jvm.metrics();
    jvm.run(
        () -> {
          Connection connection = db.connect();
          Sql.run(connection, "create table vault (v varchar(20) primary key, n int)");
          for (String statement : STATEMENTS) {
            try {
              Sql.run(connection, statement);
            } catch (SQLException expected) {
              // Counted below.
            }
          }
          Sql.rows(connection, "select v from vault where v = ? and n = ?", MARKER, 735190264);
          Sql.rows(connection, "select 1 as end_" + db.name());
        });

    collector.await(1, "end_" + db.name());
    assertThat(jvm.metrics().since(before).sum("firn_query_errors_total")).isGreaterThan(3);
    assertNowhere(MARKER, NUMBER);
  }

  @On({POSTGRES, MARIADB, MYSQL, H2})
  void hidesPasswordsInUrls(Database db) throws Exception {
    List<String> urls = urlsWithPassword(db);
    jvm.run(
        () -> {
          for (String url : urls) {
            try (Connection connection = DriverManager.getConnection(url)) {
              Sql.rows(connection, "select 1 as url_" + db.name());
            }
          }
        });

    collector.await(urls.size(), "url_" + db.name());
    assertNowhere(db.password());
  }

  private static List<String> urlsWithPassword(Database db) {
    String user = db.user();
    String password = db.password();
    String inOptions = db.withOption("user=" + user).withOption("password=" + password).url();
    if (db.vendor() != MYSQL) {
      return List.of(inOptions);
    }
    String server = "//([^:/]+):(\\d+)";
    return List.of(
        inOptions,
        db.url().replace("//", "//" + user + ":" + password + "@"),
        db.url()
            .replaceFirst(
                server, "//(host=$1,port=$2,user=%s,password=%s)".formatted(user, password)),
        db.url()
            .replaceFirst(
                server,
                "//address=(host=$1)(port=$2)(user=%s)(password=%s)".formatted(user, password)));
  }

  private static void assertNowhere(String... secrets) throws Exception {
    String firnsLog =
        jvm.output()
            .lines()
            .filter(line -> line.startsWith("[firn]"))
            .collect(Collectors.joining());
    for (String secret : secrets) {
      assertThat(collector.received()).doesNotContainIgnoringCase(secret);
      assertThat(jvm.metrics().samples().keySet().toString()).doesNotContainIgnoringCase(secret);
      assertThat(firnsLog).doesNotContainIgnoringCase(secret);
    }
  }
}
