package dev.firn.history.report;

import dev.firn.model.Query;
import dev.firn.model.WarehouseStats.TableCopy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the warehouse tier would do, or does, for the slow queries on PostgreSQL.
 *
 * @param caveat says in plain words how far the lists can be trusted
 * @param eligible like the others, the one that took most time first
 */
public record Acceleration(
    String caveat, List<Item> eligible, List<Item> ineligible, List<TableCopy> copies) {

  /**
   * One query shape.
   *
   * @param inDatabase what one execution takes there
   * @param inWarehouse the same; a guess unless it is {@code measured}
   * @param obstacle the label of what keeps it out; null if it is eligible
   * @param why in plain words
   */
  public record Item(
      Query query,
      long executions,
      Duration inDatabase,
      Duration inWarehouse,
      boolean measured,
      @Nullable String obstacle,
      String why) {}
}
