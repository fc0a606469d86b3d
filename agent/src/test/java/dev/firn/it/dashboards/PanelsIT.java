package dev.firn.it.dashboards;

import static dev.firn.it.harness.Program.PROMTOOL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.gson.JsonElement;
import dev.firn.it.dashboards.Dashboard.Target;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Prometheus;
import dev.firn.it.harness.Shop;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import dev.firn.log.Faults;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Prometheus scrapes the shop, which caches, and a second JVM, which observes. */
class PanelsIT {
  private static final String MARKUP = "select product_id as \"<img src=x>${a}\\\" from shop_stock";

  private static Collector collector;
  private static Shop shop;
  private static Jvm observer;
  private static Prometheus prometheus;
  private static Instant scraped;
  private static Map<String, String> report;

  @BeforeAll
  static void scrapeSomeTraffic() throws Exception {
    Database db = Vendor.POSTGRES.newDatabase();
    collector = new Collector();
    Launch caching =
        Launch.underFirn("firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.verify=0.1")
            .settings("firn.queue.limit=2", "firn.profile=true", "firn.profile.min-duration=1ms")
            .settings(collector.settings());
    shop = Shop.open(caching, db, 10);
    observer = Launch.underFirn().libraries("/gson/").start();
    prometheus = Prometheus.start(shippedConfiguration());

    // Three rounds: a series must have been scraped once before it can show a rate.
    for (int round = 0; round < 3; round++) {
      visit(db);
      scraped = prometheus.awaitScrapes(2);
    }
    JsonElement info = query("firn_statement_info{sql=~'.*count.distinct.*'}").get(0);
    report = Map.of("fingerprint", text(info, "metric", "fingerprint"));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {prometheus, observer, shop, collector}) {
      if (started != null) {
        started.close();
      }
    }
  }

  @TestFactory
  Stream<DynamicTest> everyPanelHasData() throws Exception {
    return Dashboard.panelsByName().entrySet().stream()
        .filter(panel -> !panel.getKey().startsWith("snowflake/")) // See SnowflakeProfileIT.
        .map(panel -> dynamicTest(panel.getKey(), () -> hasData(panel.getValue())));
  }

  @Test
  void everyVariableHasValues() throws Exception {
    Pattern labelValues = Pattern.compile("label_values\\((.*), (\\w+)\\)");
    for (Dashboard dashboard : Dashboard.all()) {
      List<Dashboard.Variable> variables = dashboard.templating().list();
      assertThat(variables)
          .map(Dashboard.Variable::name)
          .startsWith("datasource", "service", "instance");
      for (Dashboard.Variable variable : variables.subList(1, variables.size())) {
        Matcher query = labelValues.matcher(Dashboard.interpolate(variable.query(), Map.of()));
        assertThat(query.matches()).isTrue();
        JsonElement values =
            prometheus.api("label/" + query.group(2) + "/values?match%5B%5D=", query.group(1));
        assertThat(values.getAsJsonArray()).as(variable.query()).isNotEmpty();
      }
    }
  }

  @Test
  void theInstanceVariablePicksOneJvmWhoseZerosAreData() throws Exception {
    Map<String, String> onlyObserver = Map.of("instance", address(observer));

    assertThat(valueOf("overview/JVMs", Map.of())).isEqualTo(2);
    assertThat(valueOf("overview/JVMs", onlyObserver)).isOne();
    assertThat(valueOf("overview/Hit ratio", Map.of())).isStrictlyBetween(0.0, 1.0);
    assertThat(valueOf("overview/Hit ratio", onlyObserver)).isZero();
    assertThat(valueOf("overview/Failed", onlyObserver)).isZero();
  }

  @Test
  void theCacheDashboardShowsEveryTier() throws Exception {
    for (String panel : List.of("cache/Share by tier", "cache/Who answered")) {
      assertThat(query(Dashboard.target(panel).with(Map.of())))
          .map(row -> text(row, "metric", "tier"))
          .containsExactlyInAnyOrder("result", "metadata", "shared", "warehouse", "database");
    }
  }

  @Test
  void markupInSqlArrivesUnchanged() throws Exception {
    assertThat(query(Dashboard.target("overview/Statements").with(Map.of())))
        .map(row -> text(row, "metric", "sql"))
        .contains(MARKUP);
  }

  @Test
  void theAlertRulesFindTheirSeries() throws Exception {
    String rules = Files.readString(Dashboard.HOME.resolve("prometheus/alerts.yml"));
    assertThat(rules).contains("component=\"" + Faults.DRIVER_SELF_CHECK + "\"");

    assertThat(query("firn_cache_mismatches_total == 0")).hasSize(2);
    String recorded = "job:firn_cache_mode_hits:ratio_rate1d > 0 < 1";
    Await.until("the recorded ratio", () -> prometheus.query(recorded, Instant.now()).size() == 1);
    assertThat(prometheus.query("ALERTS", Instant.now())).isEmpty();
  }

  @Test
  void promtoolAcceptsTheExposition() throws Exception {
    Path exposition = Machine.scratchDirectory().resolve("metrics");
    URI metrics = URI.create("http://" + address(shop.jvm()) + "/metrics");
    try (InputStream body = metrics.toURL().openStream()) {
      Files.copy(body, exposition);
    }
    PROMTOOL.read(exposition, "check", "metrics").succeeds();
  }

  private static void hasData(Dashboard.Panel panel) throws Exception {
    for (Target target : panel.targets()) {
      String query = target.with(report);
      assertThat(values(query, target.instant())).as(query).anyMatch(Double::isFinite);
      assertThat(query(target.with(Map.of("service", "another"))))
          .as("another service's " + query)
          .isEmpty();
      if (target.exemplar()) {
        leadsToTraces(query);
      }
    }
  }

  private static void leadsToTraces(String query) throws Exception {
    List<String> traces =
        prometheus.api("query_exemplars?query=", query).getAsJsonArray().asList().stream()
            .flatMap(series -> elements(series, "exemplars"))
            .map(exemplar -> text(exemplar, "labels", "trace_id"))
            .toList();
    assertThat(traces).isNotEmpty();
    for (String trace : traces) {
      collector.await(1, span -> span.traceId().equals(trace));
    }
  }

  private static double valueOf(String panel, Map<String, String> variables) throws Exception {
    List<Double> values = values(Dashboard.target(panel).with(variables), true);
    assertThat(values).hasSize(1);
    return values.get(0);
  }

  private static List<Double> values(String query, boolean instant) throws Exception {
    Instant start = instant ? scraped : scraped.minusSeconds(60);
    String range = "query_range?step=5&start=" + start + "&end=" + scraped;
    return elements(prometheus.api(range + "&query=", query), "result")
        .flatMap(series -> elements(series, "values"))
        .map(point -> point.getAsJsonArray().get(1).getAsDouble())
        .toList();
  }

  private static void visit(Database db) throws Exception {
    shop.post("/orders?customer=1&product=1");
    for (int i = 0; i < 10; i++) {
      shop.get("/report");
      shop.get("/products/1");
    }
    observer.run(
        () -> {
          try (Connection connection = db.open()) {
            Sql.rows(connection, MARKUP);
          }
        });
  }

  private static List<JsonElement> query(String promQl) throws Exception {
    return prometheus.query(promQl, scraped);
  }

  private static Path shippedConfiguration() throws Exception {
    Path shipped = Dashboard.HOME.resolve("prometheus");
    Path directory = Machine.scratchDirectory();
    String configuration = Files.readString(shipped.resolve("prometheus.yml"));
    assertThat(configuration).containsOnlyOnce("targets:").contains("[shop:9477]");
    Files.writeString(
        directory.resolve("prometheus.yml"),
        configuration
            .replace("shop:9477", "'" + address(shop.jvm()) + "', '" + address(observer) + "'")
            .replace("15s", Prometheus.SCRAPE_INTERVAL.toSeconds() + "s"));
    Files.copy(shipped.resolve("alerts.yml"), directory.resolve("alerts.yml"));
    return directory;
  }

  private static String address(Jvm jvm) {
    return "127.0.0.1:" + jvm.port();
  }

  private static Stream<JsonElement> elements(JsonElement json, String array) {
    return json.getAsJsonObject().getAsJsonArray(array).asList().stream();
  }

  private static String text(JsonElement json, String object, String name) {
    return json.getAsJsonObject().getAsJsonObject(object).get(name).getAsString();
  }
}
