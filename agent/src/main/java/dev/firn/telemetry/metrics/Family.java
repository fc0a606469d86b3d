package dev.firn.telemetry.metrics;

import static io.prometheus.client.Collector.Type.COUNTER;
import static io.prometheus.client.Collector.Type.GAUGE;
import static io.prometheus.client.Collector.Type.HISTOGRAM;

import io.prometheus.client.Collector;

/** Every metric that Firn has. {@code docs/telemetry.md} lists their labels. */
enum Family {
  QUERIES("queries_total", COUNTER, "Executions, by who answered and why."),
  DURATION("query_duration_seconds", HISTOGRAM, "Time spent in the JDBC call."),
  ERRORS("query_errors_total", COUNTER, "Executions that failed."),
  ROWS_RETURNED("rows_returned_total", COUNTER, "Rows returned, where they were counted."),
  ROWS_CHANGED("rows_changed_total", COUNTER, "Rows inserted, updated or deleted."),
  SAVED("database_time_saved_seconds_total", COUNTER, "Database time that hits saved."),
  SERVER_QUERIES("server_queries_total", COUNTER, "Profiled executions, by the server's tier."),
  QUEUE_RUNNING("queue_running", GAUGE, "Statements that run under the queue limit."),
  QUEUE_WAITING("queue_waiting", GAUGE, "Statements that wait under the queue limit."),
  QUEUE_WAIT("queue_wait_seconds_total", COUNTER, "Time spent waiting under the queue limit."),
  QUEUE_TIMEOUTS("queue_timeouts_total", COUNTER, "Statements that timed out in the queue."),

  STATEMENT_INFO("statement_info", GAUGE, "The masked SQL of a fingerprint."),
  STATEMENT_EXECUTIONS("statement_executions_total", COUNTER, "Executions of one statement."),
  STATEMENT_DURATION("statement_duration_seconds", HISTOGRAM, "Time spent in one statement."),
  STATEMENT_ERRORS("statement_errors_total", COUNTER, "Failed executions of one statement."),
  STATEMENT_SAVED("statement_time_saved_seconds_total", COUNTER, "Time that its hits saved."),

  ENTRIES("cache_entries", GAUGE, "Results held."),
  BYTES("cache_size_bytes", GAUGE, "Memory that the results take."),
  EVICTIONS("cache_evictions_total", COUNTER, "Results removed for size or for age."),
  INVALIDATIONS("cache_invalidations_total", COUNTER, "Changes that invalidated results."),
  PROBES("cache_probes_total", COUNTER, "Round trips made to prove freshness."),
  VERIFIED("cache_verifications_total", COUNTER, "Would-be hits compared with the database."),
  MISMATCHES("cache_mismatches_total", COUNTER, "Comparisons that found a difference."),

  WAREHOUSE_RUNNING("warehouse_running", GAUGE, "1 unless the warehouse is suspended."),
  WAREHOUSE_DISK("warehouse_disk_bytes", GAUGE, "What the warehouse's files take."),
  WAREHOUSE_MEMORY("warehouse_memory_bytes", GAUGE, "What its engine takes, outside the heap."),
  WAREHOUSE_TABLES("warehouse_tables", GAUGE, "Finished copies of tables."),
  WAREHOUSE_PATHS("warehouse_searchable_columns", GAUGE, "Columns that have an access path."),
  WAREHOUSE_JOBS("warehouse_jobs", GAUGE, "Copies and access paths that are yet to be finished."),
  WAREHOUSE_PROGRESS("warehouse_copy_progress_ratio", GAUGE, "How far the current copy has come."),
  WAREHOUSE_COPIES("warehouse_copies_total", COUNTER, "Copies that were made, or given up."),
  WAREHOUSE_ROWS("warehouse_copied_rows_total", COUNTER, "Rows read for copies."),
  WAREHOUSE_COPYING("warehouse_copy_seconds_total", COUNTER, "Database time that copies took."),
  WAREHOUSE_BLOCKS("warehouse_blocks_total", COUNTER, "Blocks that its queries scanned or pruned."),
  WAREHOUSE_REFUSALS("warehouse_refusals_total", COUNTER, "Slow queries that it did not answer."),

  SHARED_UP("shared_up", GAUGE, "1 while Redis answers in time."),
  SHARED_EVENTS("shared_events_total", COUNTER, "The shared tier's look-ups, stores and messages."),

  SNOWFLAKE_SAMPLES("snowflake_samples_total", COUNTER, "Times that the profile asked Snowflake."),
  SNOWFLAKE_PROFILED("snowflake_profiled_queries_total", COUNTER, "Queries that samples covered."),
  SNOWFLAKE_SCANNED("snowflake_scanned_bytes_total", COUNTER, "What profiled queries scanned."),
  SNOWFLAKE_PARTITIONS("snowflake_partitions_total", COUNTER, "Partitions scanned or pruned."),
  SNOWFLAKE_SPILLED("snowflake_spilled_bytes_total", COUNTER, "What profiled queries spilled."),
  SNOWFLAKE_QUEUED("snowflake_queued_seconds_total", COUNTER, "Their time in Snowflake's queues."),
  SNOWFLAKE_LOAD("snowflake_warehouse_statements", GAUGE, "All users' statements on a warehouse."),
  SNOWFLAKE_CLUSTERS("snowflake_warehouse_clusters", GAUGE, "A warehouse's started clusters."),
  MODE("mode", GAUGE, "1 for the mode in force."),
  FAULTS("faults_total", COUNTER, "Failures inside Firn."),
  SPANS_EXPORTED("spans_exported_total", COUNTER, "Spans that the collector accepted."),
  SPANS_DROPPED("spans_dropped_total", COUNTER, "Sampled spans that were lost.");

  final String metric;
  final Collector.Type type;
  final String help;

  Family(String name, Collector.Type type, String help) {
    this.metric = "firn_" + name;
    this.type = type;
    this.help = help;
  }
}
