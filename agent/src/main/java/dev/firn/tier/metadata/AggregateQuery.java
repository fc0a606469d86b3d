package dev.firn.tier.metadata;

import dev.firn.sql.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query for nothing but measures of one whole table, with its names as they were written. */
record AggregateQuery(List<Item> items, Name table, @Nullable Token tableAlias) {
  /** {@code last} or {@code qualifier.last}. */
  record Name(@Nullable Token qualifier, Token last) {}

  /**
   * @param column null for {@link Measure#ROWS}
   * @param testsNull whether it is spelt with {@code IS NULL} or {@code IS NOT NULL}
   */
  record Aggregate(Measure measure, @Nullable Name column, boolean testsNull) {}

  record Label(Token token, boolean afterAs) {}

  /**
   * One column of the result.
   *
   * @param function null for the difference of two counts
   * @param written the expression's text; null if the query has comments
   */
  record Item(
      Aggregate aggregate,
      @Nullable String function,
      @Nullable Label label,
      @Nullable String written) {}
}
