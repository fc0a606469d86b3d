package dev.firn.cache;

import org.jspecify.annotations.Nullable;

/** What is known of one table's changes. */
final class Table {
  /**
   * @param value null if the table was too large
   */
  record Checksum(@Nullable String value, long takenAt) {}

  final Moment changed = new Moment();

  volatile @Nullable Checksum checksum;
}
