package dev.firn.tier.warehouse.sql;

import java.util.List;

/**
 * A table as the catalog describes it.
 *
 * @param name the caller's own name for it, which comes back in a {@link Scan}
 * @param columns all of them in their order, whether copied or not
 */
public record Table(String name, List<Column> columns) {}
