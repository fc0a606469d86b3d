package dev.firn.tier.warehouse.sql;

import org.jspecify.annotations.Nullable;

/**
 * A bound value as the driver would send it.
 *
 * @param type its OID; 0 leaves the type to the server
 * @param value a {@code String} in the text format, a {@code byte[]} in the binary one, or null
 */
public record Parameter(int type, @Nullable Object value) {}
