package dev.firn.it.telemetry;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Collector.Span;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.OtelAgent;
import dev.firn.it.harness.Sql;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** One span per execution, made by the OpenTelemetry agent's SDK, whichever agent starts first. */
class BesideOtelAgentIT {
  private static final String READ = "select n from stock";

  @On(POSTGRES)
  void firnFirst(Database db) throws Exception {
    try (Collector collector = new Collector()) {
      check(OtelAgent.addTo(Launch.underFirn(), collector), collector, db);
    }
  }

  @On(POSTGRES)
  void firnLast(Database db) throws Exception {
    try (Collector collector = new Collector()) {
      Launch launch = OtelAgent.addTo(Launch.withoutAgent(), collector);
      check(launch.options("-javaagent:" + Launch.AGENT_JAR), collector, db);
    }
  }

  @On(POSTGRES)
  void firnComesAndGoes(Database db) throws Exception {
    try (Collector collector = new Collector();
        Jvm jvm = OtelAgent.addTo(Launch.withoutAgent(), collector).start()) {
      jvm.run(() -> Sql.rows(db.connect(), "select 1 as stage_before"));
      Command.run("attach", jvm.pid()).succeeds();
      jvm.run(() -> Sql.rows(db.connect(), "select 1 as stage_during"));
      Command.run("detach", jvm.pid()).succeeds();
      jvm.run(() -> Sql.rows(db.connect(), "select 1 as stage_after"));

      collector.await(1, "stage_after");
      assertThat(collector.await(3, "stage_"))
          .map(span -> span.attributes().containsKey("firn.cache.tier"))
          .containsExactly(false, true, false);
    }
  }

  private static void check(Launch launch, Collector collector, Database db) throws Exception {
    db.outside("create table stock (n int)", "insert into stock values (1)");
    launch
        .settings("firn.mode=cache", "firn.cache.min-cost=0")
        .libraries(ApplicationSdk.libraries());
    String parent;
    Metrics counted;
    try (Jvm jvm = launch.start()) {
      jvm.run(() -> ApplicationSdk.inRemoteSpan(false, () -> Sql.rows(db.connect(), READ)));
      Metrics before = jvm.metrics();
      parent =
          jvm.call(
              () -> ApplicationSdk.inSpanOf(GlobalOpenTelemetry.getTracer("shop"), () -> work(db)));
      counted = jvm.metrics().since(before);
      collector.await(1, span -> span.name().equals("checkout"));
      assertThat(jvm.output()).doesNotContain("fault in");
    }

    List<Span> spans = collector.await(1, span -> span.kind().equals("CLIENT"));
    assertThat(spans)
        .hasSize((int) counted.executions())
        .allSatisfy(
            span -> {
              assertThat(span.traceId() + "/" + span.parentId()).isEqualTo(parent);
              assertThat(span.attributes()).containsKeys("firn.cache.tier", "firn.query.id");
              assertThat(span.resource()).containsKey("telemetry.distro.name");
            });
    assertThat(spans)
        .filteredOn(span -> "hit".equals(span.attributes().get("firn.cache.outcome")))
        .hasSize((int) counted.hits())
        .isNotEmpty();
    assertThat(spans).filteredOn(Span::failed).hasSize(1);
  }

  private static void work(Database db) throws Exception {
    Connection connection = db.connect();
    Metrics.untilHit(() -> Sql.rows(connection, READ));
    Sql.update(connection, "update stock set n = ?", 2);
    assertThat(Sql.rows(connection, READ)).containsExactly("2");
    assertThatThrownBy(() -> Sql.run(connection, "select missing from stock"))
        .isInstanceOf(SQLException.class);
    connection.setAutoCommit(false);
    Sql.update(connection, "update stock set n = ?", 3);
    connection.commit();
    assertThat(Sql.rows(connection, READ)).containsExactly("3");
    connection.rollback();

    try (Connection other = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      Sql.rows(other, "select stock.n from (select 1 as n) stock");
    }
  }
}
