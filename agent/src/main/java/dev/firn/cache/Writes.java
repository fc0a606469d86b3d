package dev.firn.cache;

import dev.firn.model.Cause;
import dev.firn.vendor.Claim;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has written. A probe on another thread may be the first to see it commit.
 */
final class Writes implements Claim {
  private final Set<String> tables = new HashSet<>();
  private @Nullable Database database;
  private long oldestPlan = Long.MAX_VALUE;
  private boolean opaque;
  private boolean unknownStatement;
  private boolean published;
  private @Nullable Consumer<Set<String>> listener;

  synchronized void add(Plan plan, boolean changedRows) {
    // First, so that running out of memory here leaves a lone write unexplained.
    if (changedRows || plan.effects().withoutRows()) {
      tables.addAll(plan.effects().writes());
    }
    addTo(plan.context().database);
    oldestPlan = Math.min(oldestPlan, plan.since());
    opaque |= plan.effects().opaque();
  }

  /** Something ran that may have written anything, in a database that may not be known. */
  synchronized void addOpaque(@Nullable Database target, boolean isUnknownStatement) {
    addTo(target);
    opaque = true;
    unknownStatement |= isUnknownStatement;
  }

  private void addTo(@Nullable Database target) {
    boolean first = oldestPlan == Long.MAX_VALUE && !opaque;
    opaque |= !first && database != target;
    database = first || database == target ? target : null;
    published = false;
  }

  synchronized boolean isOpaque() {
    return opaque;
  }

  /**
   * Invalidates what was written.
   *
   * @param committed whether the commit is known to be visible; if not, this must be done again
   */
  synchronized void publish(Databases databases, boolean committed) {
    if (database == null || !explain(committed)) {
      if (database != null && unknownStatement) {
        database.ledger.wipe(Cause.UNKNOWN_STATEMENT);
      }
      databases.mayHaveWritten(database);
    } else if (!tables.isEmpty()) {
      databases.revokeAllBut(database);
    }
  }

  @Override
  public boolean explain() {
    return explain(true);
  }

  /** Invalidates the tables written and returns true, if it is known which they are. */
  private synchronized boolean explain(boolean committed) {
    if (published) {
      return true;
    }
    if (database == null || !areKnown(database)) {
      return false;
    }
    database.ledger.tablesChanged(tables, Cause.OWN_WRITE);
    published = committed;
    return true;
  }

  private boolean areKnown(Database target) {
    return !opaque && target.ledger.isSchemaAsAt(oldestPlan);
  }

  @Override
  public synchronized Set<String> tables() {
    return Set.copyOf(tables);
  }

  @Override
  public synchronized int bytes() {
    return 320 + 48 * tables.size();
  }

  @Override
  public synchronized void afterCommit(Consumer<Set<String>> newListener) {
    listener = newListener;
  }

  /** The transaction has committed, and all that it ran is entered here. */
  synchronized void committed() {
    if (listener != null && database != null && areKnown(database)) {
      listener.accept(Set.copyOf(tables));
    }
  }
}
