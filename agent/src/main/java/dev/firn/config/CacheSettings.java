package dev.firn.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code firn.cache.*} settings.
 *
 * @param verify the share of would-be hits that is compared with the database, from 0 to 1
 * @param minCost null for {@code auto}
 * @param maxSize in bytes
 * @param keptSize the bytes of results kept for {@code RESULT_SCAN}; 0 turns that off
 */
public record CacheSettings(
    Duration staleness,
    double verify,
    @Nullable Duration minCost,
    long maxSize,
    Duration idle,
    Duration maxAge,
    long keptSize,
    Rules rules) {}
