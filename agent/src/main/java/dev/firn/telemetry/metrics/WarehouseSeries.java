package dev.firn.telemetry.metrics;

import static dev.firn.telemetry.metrics.Labels.NONE;

import dev.firn.model.WarehouseStats;
import dev.firn.model.WarehouseStats.Figures;
import dev.firn.model.WarehouseStats.TableCopy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The warehouse tier's metrics. */
final class WarehouseSeries {
  private WarehouseSeries() {}

  static void addTo(Scrape scrape, @Nullable WarehouseStats warehouse) {
    if (warehouse != null
        && scrape.wantsAnyBetween(Family.WAREHOUSE_RUNNING, Family.WAREHOUSE_REFUSALS)) {
      addFigures(scrape, warehouse.figures());
      addCopies(scrape, warehouse.copies());
    }
  }

  private static void addFigures(Scrape scrape, Figures now) {
    scrape.add(Family.WAREHOUSE_RUNNING, NONE, now.running() ? 1 : 0);
    scrape.add(Family.WAREHOUSE_DISK, NONE, now.diskBytes());
    scrape.add(Family.WAREHOUSE_MEMORY, NONE, now.memoryBytes());
    scrape.add(Family.WAREHOUSE_JOBS, NONE, now.jobs());
    scrape.add(Family.WAREHOUSE_COPIES, Labels.of("outcome", "made"), now.copiesMade());
    scrape.add(Family.WAREHOUSE_COPIES, Labels.of("outcome", "abandoned"), now.copiesFailed());
    scrape.add(Family.WAREHOUSE_ROWS, NONE, now.rowsCopied());
    scrape.add(Family.WAREHOUSE_COPYING, NONE, Scrape.seconds(now.copyNanos()));
    scrape.add(Family.WAREHOUSE_BLOCKS, Labels.of("outcome", "scanned"), now.blocksScanned());
    scrape.add(Family.WAREHOUSE_BLOCKS, Labels.of("outcome", "pruned"), now.blocksPruned());
    now.refusals()
        .forEach((why, n) -> scrape.add(Family.WAREHOUSE_REFUSALS, Labels.of("reason", why), n));
  }

  private static void addCopies(Scrape scrape, List<TableCopy> copies) {
    long finished = copies.stream().filter(copy -> copy.progress() >= 1).count();
    long searchable = copies.stream().mapToLong(copy -> copy.searchable().size()).sum();
    double progress = copies.stream().mapToDouble(TableCopy::progress).min().orElse(1);
    scrape.add(Family.WAREHOUSE_TABLES, NONE, finished);
    scrape.add(Family.WAREHOUSE_PATHS, NONE, searchable);
    scrape.add(Family.WAREHOUSE_PROGRESS, NONE, progress);
  }
}
