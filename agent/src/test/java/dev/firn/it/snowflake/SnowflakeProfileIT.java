package dev.firn.it.snowflake;

import static dev.firn.it.snowflake.Result.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Prometheus;
import dev.firn.it.snowflake.Account.Job;
import dev.firn.it.snowflake.Account.Operator;
import dev.firn.it.snowflake.Account.Run;
import dev.firn.it.snowflake.Client.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code firn.profile} learns through Snowflake's real driver, in {@code observe} mode. */
class SnowflakeProfileIT extends StubCase {
  private static final List<String> NOT_QUEUED = List.of("0", "0", "0");
  private static final String SCAN =
      """
      {"io": {"bytes_scanned": 4000, "percentage_scanned_from_cache": %s},
       "pruning": {"partitions_scanned": 10, "partitions_total": 100}, "output_rows": 500}
      """;
  private static final String SORT =
      """
      {"spilling": {"bytes_spilled_local_storage": 700, "bytes_spilled_remote_storage": 30},
       "input_rows": 500, "output_rows": 500}
      """;
  private static final Map<String, Run> RUNS =
      Map.of(
          "REUSED",
          withoutWarehouse("QUERY RESULT REUSE"),
          "COUNTED",
          withoutWarehouse("METADATA-BASED RESULT"),
          "WARM",
          new Run(
              true,
              List.of(new Operator(null, "TableScan", SCAN.formatted(1), 1, "SHOP.PUBLIC.WARM")),
              NOT_QUEUED),
          "COLD",
          new Run(
              true,
              List.of(
                  new Operator(null, "Result", "{\"input_rows\": 500}", 0, null),
                  new Operator("[\n  0\n]", "Sort", SORT, 0.75, null),
                  new Operator(
                      "[\n  1\n]", "TableScan", SCAN.formatted(0.25), 0.25, "SHOP.PUBLIC.COLD")),
              List.of("1500", "20", "300")));

  private static Collector collector;
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    jvm = Client.launch("firn.profile=true").settings(collector.settings()).start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
    collector.close();
  }

  @Override
  Jvm jvm() {
    return jvm;
  }

  @BeforeEach
  void createTables() {
    account.runs.putAll(RUNS);
    RUNS.keySet().forEach(table -> account.tables.put(table, Result.of("N:fixed", row(table))));
  }

  @Test
  void tellsWhichTierAnsweredAndWhatItTook() throws Exception {
    account.running = 3;
    account.queued = 2;
    Client client = connect();
    Map<String, String> tiers =
        Map.of("reused", "result", "counted", "metadata", "warm", "local", "cold", "remote");
    for (String table : tiers.keySet()) {
      client.run("select n as tiered from " + table);
      assertThat(collector.await(1, "tiered from " + table).get(0).attributes())
          .containsEntry("firn.server.tier", tiers.get(table));
    }
    assertThat(sum("server_queries_total")).isEqualTo(4);
    assertThat(sum("snowflake_scanned_bytes_total", "from=cache")).isEqualTo(5000);
    assertThat(sum("snowflake_scanned_bytes_total", "from=storage")).isEqualTo(3000);
    assertThat(sum("snowflake_partitions_total", "fate=pruned")).isEqualTo(180);
    assertThat(sum("snowflake_partitions_total", "fate=scanned")).isEqualTo(20);
    assertThat(sum("snowflake_spilled_bytes_total", "to=local")).isEqualTo(700);
    assertThat(sum("snowflake_spilled_bytes_total", "to=remote")).isEqualTo(30);
    assertThat(sum("snowflake_queued_seconds_total", "cause=provisioning")).isEqualTo(1.5);
    assertThat(sum("snowflake_queued_seconds_total", "cause=repair")).isEqualTo(0.02);
    assertThat(sum("snowflake_queued_seconds_total", "cause=overload")).isEqualTo(0.3);
    assertThat(sum("snowflake_warehouse_statements", "state=running")).isEqualTo(3);
    assertThat(sum("snowflake_warehouse_statements", "state=queued")).isEqualTo(2);

    String id = collector.await(1, "tiered from cold").get(0).spanId();
    JsonObject profile = report("executions/" + id).getAsJsonObject().getAsJsonObject("profile");
    assertThat(profile.toString())
        .contains("\"cachedShare\":{\"value\":0.25,\"estimated\":false}")
        .contains("\"costShare\":{\"value\":0.75,\"estimated\":false}")
        .contains("SHOP.PUBLIC.COLD", "\"partitionsPruned\":90", "\"queuedForProvisioning\":1.5");
    assertThat(report("top").toString()).contains("WAREHOUSE_SIZE");
  }

  @Test
  void neitherWakesAWarehouseNorKeepsAnIdleOneUp() throws Exception {
    Client client = connect();
    account.suspended = true;
    client.run("select n from reused");
    assertThat(account.suspended).isTrue();
    assertThat(sum("snowflake_warehouse_clusters")).isZero();
    account.suspended = false;
    client.run("select n from counted");
    assertThat(account.jobs("")).noneMatch(Job::onWarehouse);

    client.run("select n from warm");
    assertThat(sum("server_queries_total", "server_tier=result")).isOne();
    assertThat(sum("server_queries_total", "server_tier=metadata")).isOne();
    assertThat(sum("server_queries_total", "server_tier=local")).isOne();
  }

  @Test
  void staysWithinItsBudget() throws Exception {
    Client client = connect();
    long start = System.nanoTime();
    for (int i = 0; i < 25; i++) {
      client.run("select n from warm");
    }
    double allowed = 10 + (System.nanoTime() - start) / 30e9;
    assertThat(sum("snowflake_samples_total")).isBetween(10.0, allowed);
    long requests = stub.requests.stream().filter(path -> path.contains("queries")).count();
    long parameters = account.jobs("show parameters").size();
    assertThat(parameters).isOne();
    assertThat((double) (requests - 25 - parameters)).isLessThanOrEqualTo(4 * allowed);
  }

  @Test
  void theLastQueryIsTheApplicationsAfterASample() throws Exception {
    Client client = connect();
    Answer first = client.query("select n from warm");
    Answer second = client.query("select n from cold");
    assertThat(account.jobs("/* firn */")).hasSizeGreaterThan(5);
    assertThat(account.job(second.id()).sql()).isEqualTo("select n from cold");
    assertThat(client.rows("select last_query_id()")).containsExactly(second.id());
    assertThat(client.rows("select last_query_id(-3)")).containsExactly(first.id());
    assertThat(client.rows("select last_query_id(2)")).containsExactly(second.id());
    for (String scan :
        List.of("select * from table(result_scan(last_query_id()))", "call previous_result()")) {
      client.run("select n from cold");
      assertThat(client.rows(scan)).containsExactly("COLD");
    }
  }

  @Test
  void aRoleThatMayNotMonitorGetsQueueTimesAndOneLogLine() throws Exception {
    account.mayMonitor = false;
    assertThat(connect().rows("select n from cold")).containsExactly("COLD");
    assertThat(sum("snowflake_queued_seconds_total", "cause=provisioning")).isEqualTo(1.5);
    assertThat(jvm.output()).containsOnlyOnce("MONITOR or OPERATE");
  }

  @Test
  void risksNoTransactionThatAnErrorWouldAbort() throws Exception {
    Client client = connect();
    client.run("alter session set transaction_abort_on_error = true", "select n from cold");
    assertThat(account.jobs("/* firn */")).map(Job::sql).allMatch(sql -> sql.startsWith("show"));
  }

  @Test
  void advisesOnAutoSuspendFromTheGapsThatItSaw() throws Exception {
    account.autoSuspend = 1;
    Client client = connect();
    client.run("select n from warm");
    for (int gap = 0; gap < 3; gap++) {
      long idleSince = System.nanoTime();
      Await.until("a gap", () -> System.nanoTime() - idleSince > 1_100_000_000);
      client.run("select n from warm");
    }
    assertThat(Command.run("advise", jvm.pid()).output().replaceAll("\\s+", " "))
        .contains("BI_WH: Set AUTO_SUSPEND = 60. Over 3 gaps")
        .contains("The present 1 bills 3 min of idle time (0.10 credits) and has 3 cold starts.");
  }

  @Test
  void everyPanelOfTheDashboardHasData() throws Exception {
    Path directory = Machine.scratchDirectory();
    Files.writeString(
        directory.resolve("prometheus.yml"),
        """
        global: {scrape_interval: %ds}
        scrape_configs: [{job_name: shop, static_configs: [{targets: ['127.0.0.1:%d']}]}]
        """
            .formatted(Prometheus.SCRAPE_INTERVAL.toSeconds(), jvm.port()));
    try (Prometheus prometheus = Prometheus.start(directory)) {
      Client client = connect();
      String[] queries = {"select n from reused", "select n from counted", "select n from cold"};
      client.run(queries);
      prometheus.awaitScrapes(1);
      client.run(queries);
      Instant scraped = prometheus.awaitScrapes(1);
      Path file = Launch.AGENT_JAR.resolveSibling("../../dashboards/grafana/snowflake.json");
      JsonObject dashboard = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
      for (JsonElement panel : dashboard.getAsJsonArray("panels")) {
        JsonElement target = panel.getAsJsonObject().getAsJsonArray("targets").get(0);
        String query =
            target
                .getAsJsonObject()
                .get("expr")
                .getAsString()
                .replaceAll("\\$(service|instance)", ".+")
                .replaceAll("\\$__(range|rate_interval)", "4m");
        assertThat(prometheus.query("(" + query + ") >= 0", scraped)).as(query).isNotEmpty();
      }
    }
  }

  /** Of this test's account alone. */
  private double sum(String metric, String... labels) throws Exception {
    Metrics metrics = jvm.metrics();
    String server = "server=" + stub.address();
    return labels.length == 0
        ? metrics.sum("firn_" + metric, server)
        : metrics.sum("firn_" + metric, server, labels[0]);
  }

  private static Run withoutWarehouse(String operator) {
    return new Run(false, List.of(new Operator(null, operator, null, 1, null)), NOT_QUEUED);
  }
}
