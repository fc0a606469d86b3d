package dev.firn.cache;

import dev.firn.model.Cause;
import org.jspecify.annotations.Nullable;

/** What is known of one table's changes. */
final class Table {
  /** Stands for the definitions and grants, which no DML writes. */
  static final String SCHEMA = "(schema)";

  /**
   * @param value null if the table was too large
   */
  record Checksum(@Nullable String value, long takenAt) {}

  final String name;
  final Moment changed = new Moment();

  volatile Cause changedBy = Cause.UNEXPLAINED;
  volatile @Nullable Checksum checksum;

  Table(String name) {
    this.name = name;
    changed.isNow(); // Nothing is known of the time before.
  }
}
