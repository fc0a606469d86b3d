package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * A change that ended a cached result.
 *
 * @param table null where the change reaches every table
 */
public record Invalidation(Cause cause, @Nullable String table) {}
