package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.RELATION;

import dev.firn.tier.warehouse.sql.Expr.Field;
import dev.firn.tier.warehouse.sql.Select.Derived;
import dev.firn.tier.warehouse.sql.Select.From;
import dev.firn.tier.warehouse.sql.Select.Join;
import dev.firn.tier.warehouse.sql.Select.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Translated tables, subqueries and joins, and the names that they bring. */
record FromClause(String sql, Scope scope) {
  /** Stands around a scan's number until its relation is known. No literal can hold it. */
  static final String MARK = "\0";

  static FromClause of(List<From> list, Inputs inputs) {
    return list.stream()
        .map(from -> of(from, inputs))
        .reduce(
            (left, right) ->
                new FromClause(left.sql + ", " + right.sql, left.scope.with(right.scope)))
        .orElseThrow();
  }

  private static FromClause of(From from, Inputs inputs) {
    if (from instanceof Named named) {
      return table(named, inputs);
    }
    return from instanceof Join join ? join(join, inputs) : derived((Derived) from, inputs);
  }

  private static FromClause table(Named named, Inputs inputs) {
    String relation = MARK + inputs.scans.size() + MARK;
    Scan scan = inputs.scan(named.name());
    String alias = inputs.alias();
    List<Field> fields = new ArrayList<>();
    for (Column column : scan.table().columns()) {
      Supplier<Value> read =
          () -> {
            scan.columns().add(column);
            return Value.of(scan, column, alias + "." + column.engineName());
          };
      fields.add(new Field(column.name(), read));
    }
    return single(relation + " AS " + alias, named.alias(), fields);
  }

  private static FromClause derived(Derived derived, Inputs inputs) {
    Block block = Block.inner(derived.select(), inputs, null);
    RELATION.unless(derived.columns().size() <= block.outputs().size());
    String alias = inputs.alias();
    Projection projection = new Projection(alias);
    List<Field> fields = new ArrayList<>();
    for (Block.Output output : block.outputs()) {
      Value value = projection.add(output.value());
      int index = fields.size();
      String name =
          index < derived.columns().size() ? derived.columns().get(index) : output.label();
      fields.add(new Field(name, () -> value));
    }
    return single("(" + block.sql(projection.columns()) + ") AS " + alias, derived.alias(), fields);
  }

  private static FromClause single(String sql, String alias, List<Field> fields) {
    return new FromClause(sql, new Scope(List.of(new Scope.Relation(alias, fields))));
  }

  private static FromClause join(Join join, Inputs inputs) {
    FromClause left = of(join.left(), inputs);
    FromClause right = of(join.right(), inputs);
    Scope scope = left.scope.with(right.scope);
    Expr on = join.on();
    String condition =
        on == null ? "" : " ON " + Expressions.ofFilter(inputs, scope, null).condition(on).sql;
    return new FromClause(
        "(" + left.sql + " " + join.kind() + " JOIN " + right.sql + condition + ")", scope);
  }
}
