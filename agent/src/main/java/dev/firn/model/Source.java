package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * Where a connection leads, free of credentials.
 *
 * @param system the OpenTelemetry {@code db.system.name}
 * @param port 0 where there is none or it is unknown
 */
public record Source(String system, @Nullable String host, int port, @Nullable String database) {}
