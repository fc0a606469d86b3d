package dev.firn.telemetry.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.config.Mode;
import dev.firn.model.CacheStats;
import dev.firn.model.Execution;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.model.SharedStats;
import dev.firn.model.Source;
import dev.firn.telemetry.http.Request;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Source SHOP = new Source("postgresql", "db", 5432, "shop");
  private static final CacheStats CACHE =
      (CacheStats)
          Proxy.newProxyInstance(
              CacheStats.class.getClassLoader(),
              new Class<?>[] {CacheStats.class},
              (proxy, method, arguments) ->
                  switch (method.getName()) {
                    case "shared" -> new SharedStats();
                    case "warehouse" -> null;
                    default -> 7L;
                  });

  private final Metrics metrics = new Metrics(CACHE);

  @Test
  void capsEveryLabelAndStillCountsEachExecution() {
    IntStream.range(0, 20_000)
        .parallel()
        .forEach(
            i -> {
              Execution execution = execution(new Source("h2", null, 0, "db" + i % 100), "q" + i);
              execution.failure = new Execution.Failure("Failure", "%05d".formatted(i), 0);
              metrics.count(execution);
            });

    assertThat(samples("firn_statement_info", 0)).hasSize(Metrics.MAX_STATEMENTS + 1);
    assertThat(samples("firn_rows_changed_total", 0)).hasSize(Metrics.MAX_SOURCES + 1);
    assertThat(samples("firn_query_errors_total", 0)).hasSizeLessThan(2_000);
    for (String name :
        List.of(
            "firn_queries_total",
            "firn_query_errors_total",
            "firn_query_duration_seconds_count",
            "firn_statement_executions_total")) {
      assertThat(samples(name, 0).stream().mapToDouble(sample -> sample.value).sum())
          .as(name)
          .isEqualTo(20_000);
    }
  }

  @Test
  void statementsFromStartUpMakeRoomForLaterOnes() {
    for (int i = 0; i < Metrics.MAX_STATEMENTS; i++) {
      metrics.count(execution(SHOP, "q" + i));
    }
    metrics.collect(0, any -> true);
    long later = Metrics.MAX_IDLE.toNanos() + 1;
    metrics.count(execution(SHOP, "q0"));
    metrics.collect(later, any -> true);
    metrics.count(execution(SHOP, "late"));

    assertThat(samples("firn_statement_info", later))
        .map(sample -> sample.labelValues.get(0))
        .containsExactlyInAnyOrder("q0", "late", "other");
  }

  @Test
  void sourcesThatLookAlikeShareTheirSeries() {
    metrics.count(execution(new Source("h2", null, 0, null), "q"));
    metrics.count(execution(new Source("h2", "", 0, ""), "q"));

    assertThat(samples("firn_queries_total", 0)).map(sample -> sample.value).containsOnly(0.0, 2.0);
  }

  @Test
  void writesBucketsModeAndEscapedSql() throws Exception {
    Execution execution = new Execution(SHOP, new Query("f", "select \"a\\\nb\"", null, null), 0);
    execution.durationNanos = 1_000_000;
    metrics.count(execution);
    metrics.showMode(Mode.CACHE);

    assertThat(new MetricsPage(metrics).get(new Request("GET", "", "", Map.of())).body())
        .contains(
            "server=\"db:5432\",database=\"shop\",tier=\"database\",le=\"5.0E-4\",} 0.0",
            "tier=\"database\",le=\"0.001\",} 1.0",
            "tier=\"database\",le=\"+Inf\",} 1.0",
            "sql=\"select \\\"a\\\\ b\\\"\"",
            "firn_mode{mode=\"cache\",} 1.0",
            "firn_mode{mode=\"observe\",} 0.0",
            "firn_cache_invalidations_total{cause=\"own_write\",} 7.0");
  }

  @Test
  void everyMetricIsDocumented() throws Exception {
    String manual = Files.readString(Path.of("../docs/telemetry.md"));
    assertThat(Family.values()).allMatch(family -> manual.contains("`" + family.metric + "`"));
  }

  private static Execution execution(Source source, String fingerprint) {
    Execution execution = new Execution(source, new Query(fingerprint, "select ?", null, null), 0);
    execution.reason = Reason.NO_TABLE;
    return execution;
  }

  private List<Sample> samples(String name, long nowNanos) {
    return metrics.collect(nowNanos, any -> true).stream()
        .flatMap(family -> family.samples.stream())
        .filter(sample -> sample.name.equals(name))
        .toList();
  }
}
