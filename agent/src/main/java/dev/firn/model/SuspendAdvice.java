package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * How long one of Snowflake's warehouses should stay up without work.
 *
 * @param seconds the {@code AUTO_SUSPEND} to choose; null while there is too little to go by
 * @param text the advice and its grounds, in plain words
 */
public record SuspendAdvice(Source source, String warehouse, @Nullable Long seconds, String text) {}
