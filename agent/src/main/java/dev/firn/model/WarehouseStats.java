package dev.firn.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The warehouse tier's state and running totals. */
public interface WarehouseStats {
  /**
   * A copy of some of a table's columns.
   *
   * @param progress 1 once it is finished; before that, an estimate
   * @param searchable the columns that have an access path
   */
  record TableCopy(
      String table,
      List<String> columns,
      long rows,
      long bytes,
      double progress,
      List<String> searchable) {}

  /**
   * What last came of a query shape.
   *
   * @param reason why it was not answered; null if it was
   * @param databaseNanos what the database takes for it
   * @param warehouseNanos what the last answer took; 0 if there has been none
   */
  record Verdict(@Nullable Labelled reason, long databaseNanos, long warehouseNanos) {}

  /**
   * The tier at one moment.
   *
   * @param jobs copies and access paths that are waiting or being made
   * @param refusals executions that were left to the database, by reason
   */
  record Figures(
      boolean running,
      long diskBytes,
      long memoryBytes,
      int jobs,
      long copiesMade,
      long copiesFailed,
      long rowsCopied,
      long copyNanos,
      long blocksScanned,
      long blocksPruned,
      Map<String, Long> refusals) {}

  Figures figures();

  List<TableCopy> copies();

  /** Null if no slow execution of that shape has come to the tier. */
  @Nullable Verdict verdictOn(String queryId);
}
