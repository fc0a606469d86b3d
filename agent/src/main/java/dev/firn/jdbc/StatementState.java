package dev.firn.jdbc;

import dev.firn.sql.Sql;
import org.jspecify.annotations.Nullable;

/** What is known of a prepared statement, or of a plain one that has a batch. */
final class StatementState {
  private final Sql sql;
  private final boolean prepared;
  private final @Nullable Bindings bindings;
  private @Nullable Batch batch;

  /**
   * @param seenFromStart whether Firn has seen every value that was bound to it
   */
  StatementState(Sql sql, boolean prepared, boolean seenFromStart) {
    this.sql = sql;
    this.prepared = prepared;
    boolean cacheable = sql.shape().refusal() == null;
    this.bindings = cacheable ? new Bindings(sql.parameters(), seenFromStart) : null;
  }

  boolean isUntouched() {
    return batch == null && (bindings == null || bindings.isUntouched());
  }

  Sql sql() {
    return sql;
  }

  /** Null for a statement that is never cached, whose values are not worth following. */
  @Nullable Bindings bindings() {
    return bindings;
  }

  /** Null unless what the driver will send is known exactly. */
  @Nullable Bindings knownBindings(Drivers drivers) {
    return bindings != null && bindings.areKnown(drivers) ? bindings : null;
  }

  Batch batch() {
    if (batch == null) {
      batch = prepared ? Batch.of(sql) : new Batch();
    }
    forgetBindings();
    return batch;
  }

  Batch takeBatch() {
    Batch taken = batch();
    batch = null;
    return taken;
  }

  /** Drivers differ in which values a batch leaves bound. */
  private void forgetBindings() {
    if (bindings != null) {
      bindings.loseTrack();
    }
  }
}
