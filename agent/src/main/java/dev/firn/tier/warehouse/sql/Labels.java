package dev.firn.tier.warehouse.sql;

import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Cast;
import dev.firn.tier.warehouse.sql.Expr.Field;
import dev.firn.tier.warehouse.sql.Expr.Name;
import dev.firn.tier.warehouse.sql.Expr.Subquery;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The names that PostgreSQL gives to columns with no alias, by which a query can refer to them. */
final class Labels {
  private Labels() {}

  static String of(Select.Item item) {
    String label = item.alias() != null ? item.alias() : strong(item.expr());
    if (label != null) {
      return label;
    }
    if (item.expr() instanceof Cast cast) {
      return cast.type().name().toLowerCase(Locale.ROOT);
    }
    return item.expr() instanceof Call call && call.operation() == Operation.CASE
        ? "case"
        : "?column?";
  }

  /** A name that a cast or a {@code CASE} around the expression keeps. */
  private static @Nullable String strong(Expr expr) {
    if (expr instanceof Name name) {
      return name.name();
    }
    if (expr instanceof Field field) {
      return field.name();
    }
    if (expr instanceof Aggregate aggregate) {
      return aggregate.name();
    }
    if (expr instanceof Cast cast) {
      return strong(cast.operand());
    }
    if (expr instanceof Subquery subquery) {
      return of(subquery.select().items().get(0));
    }
    if (!(expr instanceof Call call)) {
      return null;
    }
    Operation operation = call.operation();
    if (operation == Operation.CASE) {
      return strong(call.arguments().get(call.arguments().size() - 1));
    }
    return operation.isFunction() || operation == Operation.EXISTS ? operation.word() : null;
  }
}
