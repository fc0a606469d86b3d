package dev.firn.tier.warehouse.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code SELECT} as it was written. */
record Select(
    boolean distinct,
    List<Item> items,
    List<From> from,
    @Nullable Expr where,
    List<Expr> groupBy,
    @Nullable Expr having) {

  record Item(Expr expr, @Nullable String alias) {}

  interface From {}

  /** A table, by its name as SQL. */
  record Named(String name, String alias) implements From {}

  /** A subquery or a {@code WITH} query, and new names for its first columns. */
  record Derived(Select select, String alias, List<String> columns) implements From {}

  record Join(String kind, From left, From right, @Nullable Expr on) implements From {}

  record Sort(Expr expr, boolean descending, boolean nullsFirst) {}

  /** What only the outermost query may have. */
  record Ending(List<Sort> orderBy, @Nullable Expr limit, @Nullable Expr offset) {}
}
