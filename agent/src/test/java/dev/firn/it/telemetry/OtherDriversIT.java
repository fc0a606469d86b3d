package dev.firn.it.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Collector.Span;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A driver that Firn cannot cache, or a version that it does not know, is fully observed. */
class OtherDriversIT {
  private static final String SECRET = "marker-7731";

  private static Collector collector;
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    Path unknown = Launch.AGENT_JAR.resolveSibling("unknown-drivers");
    collector = new Collector();
    jvm =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0")
            .settings(collector.settings())
            .settings("derby.stream.error.field=java.lang.System.err")
            .libraries("/hsqldb/", "/derby/")
            .withoutLibrary("/h2/")
            .withoutLibrary("/sqlite-jdbc/")
            .classPath(unknown.resolve("h2.jar"))
            .classPath(unknown.resolve("sqlite-jdbc.jar"))
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
    collector.close();
  }

  @ParameterizedTest
  @CsvSource({
    "hsqldb, jdbc:hsqldb:mem:shop, 0",
    "derby, jdbc:derby:memory:shop;create=true, 0",
    "h2database, jdbc:h2:mem:shop, 1",
    "sqlite, jdbc:sqlite::memory:, 1"
  })
  void eachExecutionIsRecordedOnce(String system, String url, int failedSelfChecks)
      throws Exception {
    Metrics before = jvm.metrics();
    String table = "of_" + system;
    Metrics work = jvm.call(() -> work(url, table));

    assertThat(work.reasons())
        .isEqualTo(
            Map.of(
                "unknown_statement",
                1L,
                "write",
                3L,
                failedSelfChecks == 0 ? "needs_staleness" : "unsupported_driver",
                4L));
    assertThat(jvm.metrics().since(before).faults().getOrDefault("driver_self_check", 0L))
        .isEqualTo(failedSelfChecks);
    assertThat(work.faults()).isEmpty();

    List<Span> spans = collector.await(8, table);
    assertThat(spans).hasSize(8);
    assertThat(spans)
        .extracting(span -> span.attributes().get("db.system.name"))
        .containsOnly(system);
    assertThat(values(spans, "db.response.returned_rows")).containsExactly(3L, 3L, 3L, 1L);
    assertThat(values(spans, "firn.rows.changed")).endsWith(3L, 2L);
    assertThat(values(spans, "error.type")).hasSize(1);
    assertThat(collector.received()).doesNotContain(SECRET);
  }

  private static Metrics work(String url, String table) throws Exception {
    try (Connection connection = DriverManager.getConnection(url)) {
      return Metrics.during(
          () -> {
            Sql.run(connection, "create table " + table + " (id int primary key, s varchar(20))");
            PreparedStatement insert =
                connection.prepareStatement("insert into " + table + " values (?, ?)");
            for (int id = 1; id <= 3; id++) {
              Sql.bind(insert, id, SECRET).addBatch();
            }
            insert.executeBatch();
            Sql.update(connection, "update " + table + " set s = '" + SECRET + "' where id < 3");
            assertThatThrownBy(() -> Sql.bind(insert, 1, SECRET).executeUpdate())
                .isInstanceOf(SQLException.class);
            for (int i = 0; i < 3; i++) {
              assertThat(Sql.rows(connection, "select id from " + table + " where s = ?", SECRET))
                  .hasSize(3);
            }
            try (var statement = connection.createStatement()) {
              statement.execute("select count(*) from " + table);
              assertThat(Sql.rows(statement.getResultSet())).containsExactly("3");
            }
          });
    }
  }

  private static List<Object> values(List<Span> spans, String attribute) {
    return spans.stream()
        .filter(span -> span.attributes().containsKey(attribute))
        .<Object>map(span -> span.attributes().get(attribute))
        .toList();
  }
}
