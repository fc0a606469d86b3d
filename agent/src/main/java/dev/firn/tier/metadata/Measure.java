package dev.firn.tier.metadata;

/** What can be known of a table, or of one of its columns. */
enum Measure {
  ROWS,
  /** The rows in which the column is not null. */
  VALUES,
  NULLS,
  DISTINCT,
  MIN,
  MAX;

  boolean isExtreme() {
    return this == MIN || this == MAX;
  }
}
