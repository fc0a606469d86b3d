package dev.firn.it.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.snowflake.Client.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** For someone with an account. It uses a temporary table, and so resumes the warehouse. */
@EnabledIfEnvironmentVariable(named = "SNOWFLAKE_TEST_URL", matches = "jdbc:snowflake:.+")
class LiveSnowflakeIT {
  private static final String READ =
      "select sum(n), max(noted) from firn_trial where mod(n, 7) = 0";

  @Test
  void snowflakeBehavesAsTheStubDoes() throws Exception {
    try (Jvm jvm =
        Client.launch("firn.mode=cache", "firn.cache.min-cost=0", "firn.profile=true")
            .settings("firn.cache.staleness-for=table:firn_trial=1h")
            .start()) {
      Client client = Client.open(jvm, System.getenv("SNOWFLAKE_TEST_URL"));
      client.run(
          "create temporary table firn_trial as select seq4() as n, current_timestamp() as noted"
              + " from table(generator(rowcount => 1000000))");
      Answer live = client.query(READ);
      assertThat(client.rows("select last_query_id()")).containsExactly(live.id());

      client.untilHit(READ);
      client.run("select count(*) from firn_trial /* firn:nocache */");
      Answer hit = client.query(READ);
      assertThat(hit.rows()).isEqualTo(live.rows());
      assertThat(client.rows("select * from table(result_scan(last_query_id()))"))
          .isEqualTo(live.rows());
      Answer id = client.query("select last_query_id(-2)");
      assertThat(id.rows()).containsExactly(hit.id());
      assertThat(id.firstLabel()).isEqualTo("LAST_QUERY_ID(-2)");

      client.run("alter session set use_cached_result = false");
      assertThat(client.reasonOf(READ)).isEqualTo("session_opt_out");

      Metrics metrics = jvm.metrics();
      assertThat(metrics.faults()).as(jvm.output()).isEmpty();
      assertThat(metrics.sum("firn_snowflake_scanned_bytes_total")).as(jvm.output()).isPositive();
      assertThat(metrics.by("firn_server_queries_total", "server_tier"))
          .containsKeys("result", "metadata");
      client.call(
          connection -> {
            connection.close();
            return null;
          });
    }
  }
}
