package dev.firn.tier.warehouse.sql;

import java.util.List;
import java.util.Set;

/**
 * One mention of a table in a query.
 *
 * @param columns those that it reads; none for a bare {@code count(*)}
 * @param searches the answer stays the same if rows that fail any of these are left out
 */
public record Scan(Table table, Set<Column> columns, List<Search> searches) {
  /**
   * A condition that an access path could serve.
   *
   * @param terms for equality, the engine's literals of which the column equals one; for a
   *     substring search, plain texts that the column all contains
   */
  public record Search(Column column, boolean substring, List<String> terms) {}
}
