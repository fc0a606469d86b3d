package dev.firn.telemetry.metrics;

import dev.firn.model.ServerUsage;
import dev.firn.model.Source;
import dev.firn.model.WarehouseReport;
import java.time.Duration;

/** The series of one of Snowflake's warehouses. */
final class SnowflakeSeries {
  private SnowflakeSeries() {}

  static void add(WarehouseReport report, Scrape scrape) {
    if (report.samples() == 0) {
      return;
    }
    Source at = report.source();
    String server = at.port() == 0 ? at.host() : at.host() + ":" + at.port();
    Labels labels = Labels.of("server", server).and("warehouse", report.name());
    scrape.add(Family.SNOWFLAKE_SAMPLES, labels, report.samples());
    scrape.add(Family.SNOWFLAKE_PROFILED, labels, report.profiled());
    addUsage(report.usage(), labels, scrape);
    WarehouseReport.Load load = report.load();
    if (load != null) {
      scrape.add(Family.SNOWFLAKE_LOAD, labels.and("state", "running"), load.running());
      scrape.add(Family.SNOWFLAKE_LOAD, labels.and("state", "queued"), load.queued());
      scrape.add(Family.SNOWFLAKE_CLUSTERS, labels, load.clusters());
    }
  }

  private static void addUsage(ServerUsage usage, Labels labels, Scrape scrape) {
    long cached = usage.bytesFromCache();
    long pruned = usage.partitionsPruned();
    scrape.add(Family.SNOWFLAKE_SCANNED, labels.and("from", "cache"), cached);
    scrape.add(
        Family.SNOWFLAKE_SCANNED, labels.and("from", "storage"), usage.bytesScanned() - cached);
    scrape.add(Family.SNOWFLAKE_PARTITIONS, labels.and("fate", "pruned"), pruned);
    scrape.add(
        Family.SNOWFLAKE_PARTITIONS, labels.and("fate", "scanned"), usage.partitions() - pruned);
    scrape.add(Family.SNOWFLAKE_SPILLED, labels.and("to", "local"), usage.bytesSpilledLocally());
    scrape.add(Family.SNOWFLAKE_SPILLED, labels.and("to", "remote"), usage.bytesSpilledRemotely());
    addQueue("provisioning", usage.queuedForProvisioning(), labels, scrape);
    addQueue("repair", usage.queuedForRepair(), labels, scrape);
    addQueue("overload", usage.queuedForOverload(), labels, scrape);
  }

  private static void addQueue(String cause, Duration time, Labels labels, Scrape scrape) {
    scrape.add(Family.SNOWFLAKE_QUEUED, labels.and("cause", cause), Scrape.seconds(time.toNanos()));
  }
}
