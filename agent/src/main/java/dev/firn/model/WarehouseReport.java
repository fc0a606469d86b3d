package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * What is known of one of Snowflake's warehouses.
 *
 * @param samples how often the profile has asked about it
 * @param profiled the queries that {@code usage} sums up
 * @param load null unless a recent sample has shown it
 */
public record WarehouseReport(
    Source source,
    String name,
    long samples,
    long profiled,
    ServerUsage usage,
    @Nullable Load load) {

  /** The statements of all its users, and the clusters that are started. */
  public record Load(long running, long queued, long clusters) {}
}
