package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * How Snowflake knows an execution.
 *
 * @param id for a hit, that of the query whose result was replayed
 * @param warehouse the session's; null if it has none, and for a hit
 */
public record ServerQuery(String id, @Nullable String warehouse) {}
