package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.VARYING_SCALE;
import static java.util.stream.Collectors.joining;

import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys and aggregates of a query. They become a subquery of their own, and the select list and
 * {@code HAVING} are expressions over its columns.
 */
final class Grouping {
  /** More rows than PostgreSQL would get through in a day. */
  private static final long MAX_ROWS = 1L << 40;

  private final Expressions rows;
  private final Scope scope;
  private final Projection projection;
  private final SessionSettings settings;
  private final Map<Expr, Value> keys = new HashMap<>();
  private final int keyColumns;

  /** The expressions are those over the rows before they are grouped. */
  Grouping(List<Expr> groupBy, Expressions rows, Scope scope, Inputs inputs) {
    this.rows = rows;
    this.scope = scope;
    this.projection = new Projection(inputs.alias());
    this.settings = inputs.settings;
    for (Expr expr : groupBy) {
      Value key = rows.result(expr);
      VARYING_SCALE.unless(!key.hasVaryingScale());
      keys.put(scope.resolved(expr), projection.add(key));
    }
    keyColumns = projection.columns().size();
  }

  @Nullable Value key(Expr expr) {
    return keys.isEmpty() ? null : keys.get(scope.resolved(expr));
  }

  Value aggregate(Aggregate call) {
    Expr filter = call.filter();
    String where = filter == null ? "" : " FILTER (WHERE " + rows.condition(filter).sql + ")";
    if (call.argument() == null) {
      long least = keyColumns > 0 && filter == null ? 1 : 0;
      return counted(projection.add("count(*)" + where), least);
    }
    Value argument = rows.value(call.argument());
    OPERAND_TYPES.unless(argument.type != Type.UNKNOWN && argument.type != Type.INTERVAL);
    Applied applied = new Applied(argument, call.distinct(), where);
    Value result =
        switch (call.name()) {
          case "count" -> applied.count();
          case "sum" -> applied.sum();
          case "avg" -> Quotient.average(applied.sum(), applied.count(), argument.bounds());
          case "min", "max" -> applied.extreme(call.name());
          default -> {
            OPERAND_TYPES.unless(argument.type == Type.BOOL);
            yield argument.as(applied.call(call.name()));
          }
        };
    return result.variableIf(true);
  }

  /** Whether the condition holds for any row of the group. */
  String any(String condition) {
    return projection.add("bool_or(" + condition + ")");
  }

  /** The subquery, as an element of {@code FROM}. */
  String sql(String fromAndWhere) {
    List<String> columns = projection.columns();
    String groupBy =
        IntStream.rangeClosed(1, keyColumns).mapToObj(String::valueOf).collect(joining(", "));
    return "(SELECT %s %s GROUP BY %s) AS %s"
        .formatted(
            columns.isEmpty() ? "count(*)" : String.join(", ", columns),
            fromAndWhere,
            keyColumns == 0 ? "()" : groupBy,
            projection.alias());
  }

  private static Value counted(String sql, long least) {
    return new Value(Type.INT8, sql).withBounds(Bounds.of(least, MAX_ROWS)).variableIf(true);
  }

  /** The aggregates of one argument. */
  private final class Applied {
    private final Value argument;
    private final boolean distinct;
    private final String filter;

    Applied(Value argument, boolean distinct, String filter) {
      this.argument = argument;
      this.distinct = distinct;
      this.filter = filter;
    }

    String call(String function) {
      return projection.add(
          function + (distinct ? "(DISTINCT " : "(") + argument.sql + ")" + filter);
    }

    Value count() {
      return counted(call("count"), 0);
    }

    /** A sum shows as many decimals as the term that has most. */
    Value sum() {
      Arithmetic.requireExact(argument);
      String shown = null;
      if (argument.hasVaryingScale()) {
        VARYING_SCALE.unless(!distinct);
        shown =
            projection.add(
                "max(CASE WHEN %s IS NOT NULL THEN %s END)%s"
                    .formatted(argument.sql, argument.shownScale(), filter));
      }
      String total = call("sum");
      Value sum =
          switch (argument.type) {
            case INT2, INT4 -> new Value(Type.INT8, total);
            case INT8 -> new Value(Type.NUMERIC, Decimals.cast(total, Decimals.MAX_WIDTH, 0));
            default -> new Value(Type.NUMERIC, total);
          };
      return sum.withScale(argument.scale(), shown)
          .withBounds(argument.bounds().times(Bounds.of(1, MAX_ROWS)));
    }

    Value extreme(String function) {
      OPERAND_TYPES.unless(argument.type != Type.BOOL && argument.type != Type.UUID);
      OPERAND_TYPES.unless(argument.type != Type.BPCHAR || argument.padding() > 0);
      VARYING_SCALE.unless(!argument.hasVaryingScale());
      Comparisons.requireOrder(List.of(argument), settings);
      return argument.as(argument.type == Type.VARCHAR ? Type.TEXT : argument.type, call(function));
    }
  }
}
