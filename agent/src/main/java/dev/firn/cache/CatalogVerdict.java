package dev.firn.cache;

import dev.firn.model.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog last said of a statement.
 *
 * @param refusal null if it can be cached
 */
public record CatalogVerdict(@Nullable Reason refusal, List<String> tables) {}
