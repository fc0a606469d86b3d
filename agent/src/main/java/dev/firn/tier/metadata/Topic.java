package dev.firn.tier.metadata;

import org.jspecify.annotations.Nullable;

/**
 * What a fact is about. The context holds the user, so each is told only what the database has
 * already told them, and grants hold without being looked up.
 *
 * @param schema null if the search path decides
 * @param column null for {@link Measure#ROWS}
 */
record Topic(
    Object context,
    @Nullable String schema,
    String table,
    Measure measure,
    @Nullable String column) {
  Topic with(Measure other) {
    return new Topic(context, schema, table, other, other == Measure.ROWS ? null : column);
  }
}
