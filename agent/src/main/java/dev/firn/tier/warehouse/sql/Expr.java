package dev.firn.tier.warehouse.sql;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Two are equal if they say the same in the same way. */
interface Expr {
  Literal NULL = new Literal(Type.UNKNOWN, null);

  /** A column; the table is empty if it is not named, and the name is empty for a star. */
  record Name(String table, String name) implements Expr {}

  /** A column that a name has been resolved to. Reading its value notes it as used. */
  record Field(String name, Supplier<Value> value) implements Expr {}

  record Literal(Type type, @Nullable String text) implements Expr {}

  record Placeholder(int index) implements Expr {}

  record Call(Operation operation, List<Expr> arguments) implements Expr {
    Call(Operation operation, Expr... arguments) {
      this(operation, List.of(arguments));
    }
  }

  /** The argument is null for {@code count(*)}. */
  record Aggregate(String name, boolean distinct, @Nullable Expr argument, @Nullable Expr filter)
      implements Expr {}

  record Cast(Expr operand, Type type) implements Expr {}

  /** Stands for its one value, unless it is the last argument of {@code EXISTS} or {@code IN}. */
  record Subquery(Select select) implements Expr {}

  /** Whether an aggregate of this query, and not of a subquery, is part of it. */
  static boolean aggregates(Expr expr) {
    return expr instanceof Aggregate
        || (expr instanceof Cast cast && aggregates(cast.operand))
        || (expr instanceof Call call && call.arguments.stream().anyMatch(Expr::aggregates));
  }
}
