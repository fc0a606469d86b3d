package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;
import static dev.firn.tier.warehouse.sql.Obstacle.RELATION;
import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;
import static dev.firn.tier.warehouse.sql.Obstacle.VARYING_SCALE;
import static java.util.Objects.requireNonNull;

import dev.firn.tier.warehouse.sql.Expr.Field;
import dev.firn.tier.warehouse.sql.Expr.Literal;
import dev.firn.tier.warehouse.sql.Expr.Name;
import dev.firn.tier.warehouse.sql.Select.Item;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One translated {@code SELECT}, whose user decides what the engine's select list is. */
final class Block {
  private static final int MAX_COLUMNS = 1000;

  record Output(String label, Value value) {}

  private final Select select;
  private final Scope scope;
  private final List<Item> items = new ArrayList<>();
  private final List<Expr> resolvedItems;
  private final List<String> labels;
  private final List<Output> outputs = new ArrayList<>();
  private final String fromAndWhere;
  private final @Nullable Grouping grouping;
  private final @Nullable String having;
  private final Expressions results;
  private final Hazards resultHazards;

  /** Those of the keys and of the aggregates' arguments. */
  private final Hazards rowHazards;

  private Block(
      Select select,
      List<Select.Sort> orderBy,
      boolean outermost,
      Inputs inputs,
      @Nullable Expressions outer) {
    this.select = select;
    FromClause from = FromClause.of(select.from(), inputs);
    scope = from.scope();
    select.items().forEach(this::expand);
    resolvedItems = items.stream().map(item -> scope.resolved(item.expr())).toList();
    labels = items.stream().map(Labels::of).toList();
    fromAndWhere = "FROM " + from.sql() + where(Expressions.ofFilter(inputs, scope, outer));
    resultHazards = new Hazards(outermost);
    rowHazards = new Hazards(outermost);
    boolean grouped =
        !select.groupBy().isEmpty()
            || select.having() != null
            || items.stream().map(Item::expr).anyMatch(Expr::aggregates)
            || orderBy.stream().map(Select.Sort::expr).anyMatch(Expr::aggregates);
    Expressions rows = new Expressions(inputs, scope, rowHazards, null, null);
    grouping =
        grouped
            ? new Grouping(
                select.groupBy().stream().map(this::groupKey).toList(), rows, scope, inputs)
            : null;
    Expressions groups = new Expressions(inputs, scope, new Hazards(false), grouping, null);
    having = select.having() == null ? null : groups.condition(select.having()).sql;
    results = new Expressions(inputs, scope, resultHazards, grouping, null);
    for (Item item : items) {
      Value value = results.result(item.expr());
      VARYING_SCALE.unless(!select.distinct() || !value.hasVaryingScale());
      outputs.add(new Output(Labels.of(item), value));
    }
  }

  static Block outermost(Select select, List<Select.Sort> orderBy, Inputs inputs) {
    return new Block(select, orderBy, true, inputs, null);
  }

  static Block inner(Select select, Inputs inputs, @Nullable Expressions outer) {
    return inputs.depth.deeper(() -> new Block(select, List.of(), false, inputs, outer));
  }

  /** A star here reads no column. */
  static Value exists(Select select, Inputs inputs, Expressions outer) {
    boolean star =
        select.items().equals(List.of(new Item(new Name("", ""), null)))
            && select.groupBy().isEmpty()
            && select.having() == null;
    List<Item> one = List.of(new Item(new Literal(Type.INT4, "1"), null));
    Select needed =
        star ? new Select(false, one, select.from(), select.where(), List.of(), null) : select;
    return Value.condition("EXISTS (" + inner(needed, inputs, outer).sql(List.of("1")) + ")");
  }

  List<Output> outputs() {
    return outputs;
  }

  Value onlyValue() {
    SYNTAX.unless(outputs.size() == 1);
    return outputs.get(0).value();
  }

  /** A second row would be an error, so it must be an aggregate over all rows. */
  Value scalar() {
    MAY_FAIL.unless(grouping != null && select.groupBy().isEmpty());
    Value value = onlyValue();
    return value
        .through(
            "(" + sql(List.of(value.sql)) + ")", () -> "(" + sql(List.of(value.shownScale())) + ")")
        .variableIf(true);
  }

  /** In {@code ORDER BY}, a bare name means a column of the result before one of a table. */
  Value sortKey(Expr expr) {
    int index = position(expr, true);
    if (index < 0) {
      index = resolvedItems.indexOf(scope.resolved(expr));
    }
    SYNTAX.unless(index >= 0 || !select.distinct());
    return index >= 0 ? outputs.get(index).value() : results.result(expr);
  }

  /** The condition on a row of the result under which PostgreSQL would fail; null if it cannot. */
  @Nullable String hazard() {
    String inGroup = groupHazard();
    if (inGroup != null) {
      resultHazards.add(inGroup);
    }
    return resultHazards.isEmpty() ? null : resultHazards.sql();
  }

  String sql(List<String> columns) {
    String list = (select.distinct() ? "SELECT DISTINCT " : "SELECT ") + String.join(", ", columns);
    if (grouping == null) {
      return Value.capped(list + " " + fromAndWhere);
    }
    // A group in which PostgreSQL would fail must come out, whatever HAVING says of it.
    String failed = groupHazard();
    String filter =
        having == null ? "" : " WHERE " + having + (failed == null ? "" : " OR " + failed);
    return Value.capped(list + " FROM " + grouping.sql(fromAndWhere) + filter);
  }

  private @Nullable String groupHazard() {
    return grouping == null || rowHazards.isEmpty() ? null : grouping.any(rowHazards.sql());
  }

  private void expand(Item item) {
    if (item.expr() instanceof Name star && star.name().isEmpty()) {
      List<Field> fields = scope.fields(star.table());
      RELATION.unless(!fields.isEmpty());
      fields.forEach(field -> items.add(new Item(field, null)));
    } else {
      items.add(item);
    }
    TOO_COMPLEX.unless(items.size() <= MAX_COLUMNS);
  }

  private String where(Expressions rows) {
    if (select.where() == null) {
      return "";
    }
    Value condition = rows.filter(select.where());
    condition.findings().forEach(finding -> finding.scan().searches().add(finding.search()));
    return " WHERE " + condition.sql;
  }

  /** In {@code GROUP BY}, a bare name means a column of a table before one of the result. */
  private Expr groupKey(Expr expr) {
    int index = position(expr, expr instanceof Name name && scope.find(name) == null);
    return index < 0 ? expr : items.get(index).expr();
  }

  /** The column of the result that a number or a label stands for, or -1. */
  private int position(Expr expr, boolean byLabel) {
    if (expr instanceof Literal literal) {
      VALUE.unless(literal.type() == Type.INT4);
      int position = Integer.parseInt(requireNonNull(literal.text()));
      VALUE.unless(position >= 1 && position <= items.size());
      return position - 1;
    }
    if (!byLabel || !(expr instanceof Name name) || !name.table().isEmpty()) {
      return -1;
    }
    int first = labels.indexOf(name.name());
    for (int i = first + 1; first >= 0 && i < labels.size(); i++) {
      RELATION.unless(
          !labels.get(i).equals(name.name())
              || resolvedItems.get(i).equals(resolvedItems.get(first)));
    }
    return first;
  }
}
