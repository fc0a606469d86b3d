package dev.firn.tier.warehouse;

import dev.firn.model.Labelled;
import dev.firn.model.WarehouseStats.Figures;
import dev.firn.model.WarehouseVisit;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The tier's running totals. */
final class Tally {
  final LongAdder copiesMade = new LongAdder();
  final LongAdder copiesFailed = new LongAdder();

  private final LongAdder rowsCopied = new LongAdder();
  private final LongAdder copyNanos = new LongAdder();
  private final LongAdder blocksScanned = new LongAdder();
  private final LongAdder blocksPruned = new LongAdder();
  private final Map<Labelled, LongAdder> refusals = new ConcurrentHashMap<>();

  void copied(long rows, long nanos) {
    rowsCopied.add(rows);
    copyNanos.add(nanos);
  }

  void visited(WarehouseVisit visit) {
    blocksScanned.add(visit.blocksScanned());
    blocksPruned.add(visit.blocksPruned());
    if (visit.reason() != null) {
      refusals.computeIfAbsent(visit.reason(), unused -> new LongAdder()).increment();
    }
  }

  /**
   * @param builder null while the warehouse is suspended
   */
  Figures figures(@Nullable Builder builder) {
    Map<String, Long> byReason = new TreeMap<>();
    refusals.forEach((reason, count) -> byReason.merge(reason.label(), count.sum(), Long::sum));
    return new Figures(
        builder != null,
        builder == null ? 0 : builder.diskBytes(),
        builder == null ? 0 : builder.memoryBytes(),
        builder == null ? 0 : builder.jobs(),
        copiesMade.sum(),
        copiesFailed.sum(),
        rowsCopied.sum(),
        copyNanos.sum(),
        blocksScanned.sum(),
        blocksPruned.sum(),
        byReason);
  }
}
