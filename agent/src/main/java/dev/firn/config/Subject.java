package dev.firn.config;

import dev.firn.model.Source;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query as the {@link Rules} see it.
 *
 * @param tables each {@code schema.table}, or the bare name where there is no schema; includes the
 *     views read
 */
public record Subject(Source source, @Nullable String user, Set<String> tables, String queryId) {}
