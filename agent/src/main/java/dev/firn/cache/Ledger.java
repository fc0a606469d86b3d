package dev.firn.cache;

import dev.firn.model.Cause;
import dev.firn.vendor.Changes;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** When each kind of change to one database was last noticed. */
final class Ledger implements Changes {
  /** When the latest successful probe was sent. All changes before it are in this ledger. */
  final Moment proven = new Moment();

  /** A proof from before this moment no longer counts, whatever the staleness bound. */
  final Moment revoked = new Moment();

  final Moment wiped = new Moment();
  final Moment doubted = new Moment();
  final Moment schemaDoubted = new Moment();
  final Moment schemaChanged = new Moment();
  final Moment schemaChangedBack = new Moment();

  volatile Cause wipedBy = Cause.UNKNOWN_STATEMENT;

  private final Map<String, Table> tables = new ConcurrentHashMap<>();
  private final Counters counters;

  Ledger(Counters counters) {
    this.counters = counters;
  }

  Table table(String name) {
    return tables.computeIfAbsent(name, Table::new);
  }

  @Override
  public void tablesChanged(Collection<String> names, Cause cause) {
    for (String name : names) {
      Table table = tables.get(name);
      if (table != null) {
        table.changedBy = cause;
        table.changed.isNow();
      }
    }
    if (!names.isEmpty()) {
      counters.invalidated(cause);
    }
  }

  void wipe(Cause cause) {
    wipedBy = cause;
    wiped.isNow();
    counters.invalidated(cause);
  }

  @Override
  public void doubt() {
    doubted.isNow();
    count(Cause.UNEXPLAINED);
  }

  @Override
  public void doubtSchema() {
    schemaDoubted.isNow();
  }

  @Override
  public void schemaChanged() {
    flush();
    count(Cause.SCHEMA_CHANGE);
  }

  @Override
  public void schemaMayHaveChangedBack() {
    schemaChangedBack.isNow();
  }

  /** Marked on both sides of the clearing, so that no live plan holds a forgotten table. */
  void flush() {
    schemaChanged.isNow();
    tables.clear();
    schemaChanged.isNow();
  }

  boolean hasBaseline() {
    return proven.isAfter(Moment.NEVER);
  }

  /** Whether an analysis that began at this time still describes the schema, as far as known. */
  boolean isSchemaAsAt(long time) {
    return schemaChanged.isBefore(time) && schemaDoubted.isBefore(time);
  }

  /** The first probe knows nothing and so reports everything, which invalidates nothing. */
  private void count(Cause cause) {
    if (hasBaseline()) {
      counters.invalidated(cause);
    }
  }
}
