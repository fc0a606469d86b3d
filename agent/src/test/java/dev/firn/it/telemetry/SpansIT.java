package dev.firn.it.telemetry;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Collector.Span;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Spans from Firn's own SDK, as a collector receives them. */
class SpansIT {
  private static Collector collector;
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    jvm =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0", "otel.propagators=b3")
            .settings(collector.settings())
            .environment("OTEL_SERVICE_NAME", "shop")
            .libraries(ApplicationSdk.libraries())
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
    collector.close();
  }

  @On(POSTGRES)
  void followsTheDatabaseConventions(Database db) throws Exception {
    db.outside("create table plain (n int)", "insert into plain values (1), (2), (3)");
    Instant before = Instant.now();
    jvm.run(() -> Sql.rows(db.connect(), "select n, pg_sleep(0.02) from plain where n < 3"));
    Instant after = Instant.now();

    Span span = collector.await(1, "plain").get(0);
    assertThat(span.name()).isEqualTo("SELECT plain");
    assertThat(span.kind()).isEqualTo("CLIENT");
    assertThat(span.parentId()).isEmpty();
    assertThat(span.failed()).isFalse();
    assertThat(span.start()).isBetween(before, after.minus(span.duration()));
    assertThat(span.duration()).isGreaterThan(Duration.ofMillis(40));
    assertThat(span.resource()).containsEntry("service.name", "shop");
    assertThat(span.attributes())
        .contains(
            entry("db.system.name", "postgresql"),
            entry("db.namespace", db.name()),
            entry("server.address", "127.0.0.1"),
            entry("server.port", (long) URI.create(db.url().substring(5)).getPort()),
            entry("db.query.text", "select n, pg_sleep(?) from plain where n < ?"),
            entry("db.query.summary", "SELECT plain"),
            entry("db.operation.name", "SELECT"),
            entry("db.collection.name", "plain"),
            entry("db.response.returned_rows", 2L),
            entry("firn.cache.tier", "database"),
            entry("firn.cache.outcome", "bypass"))
        .containsKeys("firn.cache.reason", "firn.query.id", "firn.query.fingerprint");
  }

  @On(POSTGRES)
  void showsEachExecutionOnceWithItsTier(Database db) throws Exception {
    db.outside("create table repeated (n int)", "insert into repeated values (1), (2)");
    Metrics before = jvm.metrics();
    jvm.run(
        () -> {
          Connection connection = db.connect();
          Metrics.untilHit(() -> Sql.rows(connection, "select n from repeated"));
          Sql.rows(connection, "select 1 as last_of_them");
        });
    collector.await(1, "last_of_them");
    Metrics counted = jvm.metrics().since(before);

    List<Span> spans = collector.await(2, "repeated");
    assertThat(spans).hasSize((int) counted.executions() - 1);
    assertThat(spans).map(span -> span.attributes().get("firn.query.id")).doesNotHaveDuplicates();
    assertThat(spans.get(0).attributes()).containsEntry("firn.cache.tier", "database");
    assertThat(spans.get(spans.size() - 1).attributes())
        .contains(
            entry("firn.cache.tier", "result"),
            entry("firn.cache.outcome", "hit"),
            entry("db.response.returned_rows", 2L))
        .doesNotContainKey("firn.cache.reason");
    assertThat(counted.sum("firn_database_time_saved_seconds_total")).isPositive();
    assertThat(counted.sum("firn_query_duration_seconds_count", "tier=result")).isOne();
  }

  @On(POSTGRES)
  void describesABatchAndItsFailure(Database db) throws Exception {
    db.outside("create table batched (n int primary key)");
    Metrics before = jvm.metrics();
    jvm.run(
        () -> {
          Connection connection = db.connect();
          PreparedStatement insert = connection.prepareStatement("insert into batched values (?)");
          for (int n = 0; n < 3; n++) {
            Sql.bind(insert, n).addBatch();
          }
          insert.executeBatch();
          assertThatThrownBy(insert::execute).isInstanceOf(SQLException.class);
        });

    List<Span> spans = collector.await(2, "batched");
    assertThat(spans.get(0).name()).isEqualTo("BATCH INSERT batched");
    assertThat(spans.get(0).attributes())
        .contains(entry("db.operation.batch.size", 3L), entry("firn.rows.changed", 3L));
    assertThat(spans.get(1).failed()).isTrue();
    assertThat(spans.get(1).attributes())
        .contains(
            entry("db.response.status_code", "23505"),
            entry("error.type", "org.postgresql.util.PSQLException"));
    Metrics counted = jvm.metrics().since(before);
    assertThat(counted.sum("firn_query_errors_total", "sqlstate=23505")).isOne();
    assertThat(counted.sum("firn_rows_changed_total")).isEqualTo(3);
  }

  @On(POSTGRES)
  void namesNoOperationOrTableThatOnlyPartOfABatchHas(Database db) throws Exception {
    db.outside("create table mixed (n int)");
    jvm.run(
        () -> {
          Statement batch = db.connect().createStatement();
          batch.addBatch("insert into mixed values (1)");
          batch.addBatch("delete from mixed");
          batch.executeBatch();
        });

    Span span = collector.await(1, "mixed").get(0);
    assertThat(span.name()).isEqualTo("BATCH");
    assertThat(span.attributes())
        .contains(entry("db.operation.name", "BATCH"), entry("db.query.summary", "BATCH"))
        .doesNotContainKey("db.collection.name");
  }

  @On(POSTGRES)
  void nestsUnderTheApplicationsSpan(Database db) throws Exception {
    String parent =
        jvm.call(
            () -> ApplicationSdk.inOwnSpan(() -> Sql.rows(db.connect(), "select 1 as nested")));

    Span span = collector.await(1, "nested").get(0);
    assertThat(span.traceId() + "/" + span.parentId()).isEqualTo(parent);
  }

  @On(POSTGRES)
  void followsTheParentsSamplingAndTraceState(Database db) throws Exception {
    jvm.run(
        () -> {
          Connection connection = db.connect();
          ApplicationSdk.inRemoteSpan(false, () -> Sql.rows(connection, "select 1 as remote_no"));
          ApplicationSdk.inRemoteSpan(true, () -> Sql.rows(connection, "select 1 as remote_yes"));
        });

    collector.await(1, "remote_yes");
    assertThat(collector.await(1, "remote_"))
        .map(Span::traceState)
        .containsExactly("newer=2,older=1");
  }

  @On(POSTGRES)
  void linksHistogramsToSpans(Database db) throws Exception {
    jvm.run(() -> Sql.rows(db.connect(), "select 1 as exemplary"));
    Span span = collector.await(1, "exemplary").get(0);

    String exemplar = "# {span_id=\"%s\",trace_id=\"%s\"}".formatted(span.spanId(), span.traceId());
    Await.until("the exemplar", () -> openMetrics().contains(exemplar));
    for (String histogram : List.of("firn_query_duration", "firn_statement_duration")) {
      assertThat(openMetrics())
          .containsPattern(histogram + "_seconds_bucket.*" + Pattern.quote(exemplar))
          .endsWith("# EOF\n");
    }
  }

  private static String openMetrics() throws Exception {
    URI address = URI.create("http://127.0.0.1:" + jvm.port() + "/metrics");
    URLConnection request = address.toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Accept", "application/openmetrics-text; version=1.0.0");
    return new String(request.getInputStream().readAllBytes(), UTF_8);
  }
}
