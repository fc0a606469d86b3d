package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.sql.Sql;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog said of one statement shape in one context.
 *
 * @param since when the analysis began
 * @param checksumNames one for each table read, or none if any of them cannot have a checksum
 * @param admitted whether the user's rules let it be cached without a hint
 * @param admittedByHint whether they do with one
 */
record Plan(
    Context context,
    long since,
    @Nullable Reason refusal,
    List<Table> reads,
    List<String> checksumNames,
    Effects effects,
    boolean admitted,
    boolean admittedByHint,
    long stalenessNanos,
    Account account) {

  /**
   * What running the statement does.
   *
   * @param withoutRows whether tables may be written although it reports no changed row
   * @param beyondTables whether it takes a lock or has some such effect
   * @param opaque whether it may do anything at all
   */
  record Effects(Set<String> writes, boolean withoutRows, boolean beyondTables, boolean opaque) {
    boolean areNone() {
      return writes.isEmpty() && !beyondTables && !opaque;
    }
  }

  /** Why the catalog or the user's rules keep a statement of this shape out, if they do. */
  @Nullable Reason refusalOf(Sql sql) {
    boolean allowed = sql.hint() == Sql.Hint.CACHE ? admittedByHint : admitted;
    return refusal != null || allowed ? refusal : Reason.EXCLUDED;
  }

  /** For what was read from some of its tables, perhaps before this analysis was made. */
  Plan narrowedTo(List<String> tables, long readAt) {
    List<Table> some = tables.stream().map(ledger()::table).toList();
    return new Plan(
        context,
        Math.min(since, readAt),
        refusal,
        some,
        List.of(),
        effects,
        admitted,
        admittedByHint,
        stalenessNanos,
        account);
  }

  /** Whether it is a look-up, which no doubt about the tables' rows concerns. */
  boolean describesSchema() {
    return reads.size() == 1 && reads.get(0).name.equals(Table.SCHEMA);
  }

  Ledger ledger() {
    return context.database.ledger;
  }

  /** Results that it led to may still be served, as far as their staleness bound goes. */
  boolean isAlive() {
    return ledger().schemaChanged.isBefore(since);
  }

  boolean isCurrent() {
    return ledger().isSchemaAsAt(since);
  }
}
