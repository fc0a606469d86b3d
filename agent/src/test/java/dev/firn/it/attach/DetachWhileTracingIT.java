package dev.firn.it.attach;

import static dev.firn.it.harness.Vendor.H2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.telemetry.ApplicationSdk;
import java.time.Duration;

class DetachWhileTracingIT {
  @On(H2)
  void sendsTheLastSpansAndStopsTheSdk(Database db) throws Exception {
    try (Collector first = new Collector();
        Collector second = new Collector();
        Jvm jvm =
            Launch.withoutAgent()
                .settings(first.settings())
                .settings("otel.bsp.schedule.delay=1h")
                .libraries(ApplicationSdk.libraries())
                .start()) {
      queryInSpan(jvm, db, "select 1 as unseen");
      Command.run("attach", jvm.pid()).succeeds();
      Traces.noteLoader(jvm);
      String parent = queryInSpan(jvm, db, "select 1 as early");
      Command.run("set", jvm.pid(), "otel.exporter.otlp.endpoint=http://127.0.0.1:" + second.port())
          .succeeds();
      queryInSpan(jvm, db, "select 1 as late");
      Command.run("top", jvm.pid()).exits(0, "as late");
      Command.run("detach", jvm.pid()).succeeds();

      assertThat(first.spans())
          .map(span -> span.traceId() + "/" + span.parentId())
          .contains(parent);
      assertThat(second.spans()).map(Collector.Span::sql).contains("select ? as late");
      jvm.run(
          () ->
              Await.until(
                  "the SDK's threads to end",
                  Duration.ofSeconds(10),
                  () ->
                      Thread.getAllStackTraces().keySet().stream()
                          .noneMatch(each -> each.getName().matches("(HttpClient|BatchSpan).*"))));
      Traces.assertNone(jvm);
    }
  }

  private static String queryInSpan(Jvm jvm, Database db, String sql) throws Exception {
    return jvm.call(() -> ApplicationSdk.inOwnSpan(() -> Sql.rows(db.connect(), sql)));
  }
}
