package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.RELATION;
import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;
import static java.util.stream.Collectors.joining;

import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Cast;
import dev.firn.tier.warehouse.sql.Expr.Field;
import dev.firn.tier.warehouse.sql.Expr.Literal;
import dev.firn.tier.warehouse.sql.Expr.Name;
import dev.firn.tier.warehouse.sql.Expr.Placeholder;
import dev.firn.tier.warehouse.sql.Expr.Subquery;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the expressions of one clause. */
final class Expressions {
  private final Inputs inputs;
  private final SessionSettings settings;
  private final Scope scope;
  private final Hazards hazards;

  /** Null where the expressions are about rows, and not groups. */
  private final @Nullable Grouping grouping;

  /** Null unless this is the {@code WHERE} of a subquery, which may name the query around it. */
  private final @Nullable Expressions outer;

  /** How often subqueries have named a column of this clause. */
  private int references;

  Expressions(
      Inputs inputs,
      Scope scope,
      Hazards hazards,
      @Nullable Grouping grouping,
      @Nullable Expressions outer) {
    this.inputs = inputs;
    this.settings = inputs.settings;
    this.scope = scope;
    this.hazards = hazards;
    this.grouping = grouping;
    this.outer = outer;
  }

  static Expressions ofFilter(Inputs inputs, Scope scope, @Nullable Expressions outer) {
    return new Expressions(inputs, scope, new Hazards(false), null, outer);
  }

  Value condition(Expr expr) {
    Value value = Conversions.typed(value(expr), Type.BOOL, settings);
    OPERAND_TYPES.unless(value.type == Type.BOOL);
    inputs.mayBeSimplified |= !value.isVariable();
    return value;
  }

  /**
   * A whole {@code WHERE}. The engine can turn a correlated {@code <>} or {@code IS DISTINCT FROM}
   * into a join that mistakes one for the other, so it gets to see only the equalities.
   */
  Value filter(Expr expr) {
    if (outer == null) {
      return condition(expr);
    }
    if (expr instanceof Call call && call.operation() == Operation.AND) {
      return connect(Operation.AND, call.arguments().stream().map(this::filter).toList());
    }
    int before = outer.references;
    Value condition = condition(expr);
    boolean equality =
        expr instanceof Call call
            && call.operation() == Operation.EQUAL
            && call.arguments().stream()
                .noneMatch(side -> side instanceof Literal || side instanceof Placeholder);
    return outer.references == before || equality
        ? condition
        : condition.as("coalesce(" + condition.sql + ", false)");
  }

  /** A value that becomes a column. */
  Value result(Expr expr) {
    Value value = Conversions.typed(value(expr), Type.TEXT, settings);
    OPERAND_TYPES.unless(value.type != Type.INTERVAL);
    OPERAND_TYPES.unless(value.type != Type.BPCHAR || value.padding() > 0);
    return value;
  }

  Value value(Expr expr) {
    if (expr instanceof Literal || expr instanceof Placeholder) {
      Value constant = inputs.constant(expr);
      inputs.mayBeSimplified |= constant.isNull();
      return constant;
    }
    Value key = grouping == null ? null : grouping.key(expr);
    return key != null ? key : inputs.counted(inputs.depth.deeper(() -> computed(expr)));
  }

  private Value computed(Expr expr) {
    if (expr instanceof Call call) {
      return call(call.operation(), call.arguments());
    }
    if (expr instanceof Cast cast) {
      return Conversions.cast(value(cast.operand()), cast.type(), hazards, settings);
    }
    if (expr instanceof Aggregate aggregate && grouping != null) {
      return grouping.aggregate(aggregate);
    }
    if (expr instanceof Subquery subquery) {
      return Block.inner(subquery.select(), inputs, this).scalar();
    }
    if (expr instanceof Name name) {
      return column(name);
    }
    if (expr instanceof Field field && grouping == null) {
      return field.value().get();
    }
    throw SYNTAX.refusal();
  }

  private Value column(Name name) {
    Field field = scope.find(name);
    if (field != null) {
      return value(field);
    }
    Field outerField = outer == null ? null : outer.scope.find(name);
    if (outer == null || outerField == null) {
      throw RELATION.refusal();
    }
    // A search on it here says nothing of the rows that the outer query needs.
    Value value = outer.value(outerField);
    outer.references++;
    return value.as(value.sql);
  }

  private Value call(Operation operation, List<Expr> arguments) {
    Expr first = arguments.get(0);
    return switch (operation) {
      case AND, OR -> connect(operation, arguments.stream().map(this::condition).toList());
      case NOT -> Value.condition("NOT " + condition(first).sql);
      case IS_TRUE, IS_FALSE -> Value.condition(condition(first).sql + " " + operation.symbol);
      case CASE -> choice(arguments);
      case EXISTS -> Block.exists(((Subquery) first).select(), inputs, this);
      case IN_QUERY ->
          Comparisons.inQuery(
              value(first),
              Block.inner(((Subquery) arguments.get(1)).select(), inputs, this),
              settings);
      default -> {
        // A setting can turn this into IS NULL.
        SYNTAX.unless(operation != Operation.EQUAL || !arguments.contains(Expr.NULL));
        List<Value> values = arguments.stream().map(this::value).toList();
        inputs.mayBeSimplified |= mayBeDecided(operation, values);
        yield apply(operation, values);
      }
    };
  }

  /** Whether it compares constants with each other. */
  private static boolean mayBeDecided(Operation operation, List<Value> values) {
    return (operation.compares() || operation == Operation.NULLIF)
        && !values.get(0).isVariable()
        && (values.size() == 1 || !values.stream().skip(1).allMatch(Value::isVariable));
  }

  private Value apply(Operation operation, List<Value> values) {
    Value first = values.get(0);
    return switch (operation) {
      case IS_NULL -> {
        OPERAND_TYPES.unless(first.type != Type.UNKNOWN);
        yield Value.condition(first.sql + " IS NULL");
      }
      case BETWEEN -> Comparisons.between(first, values.get(1), values.get(2), settings);
      case IN -> Comparisons.in(values, settings);
      case LIKE, ILIKE -> Like.match(operation, values, settings);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER ->
          arithmetic(operation, first, values.get(1));
      case NEGATE -> Arithmetic.negate(first, hazards);
      case ABS -> Arithmetic.abs(first, hazards);
      case ROUND -> Arithmetic.round(values);
      case COALESCE -> Choices.coalesce(values, settings);
      case NULLIF -> Choices.nullIf(first, values.get(1), settings);
      case CONCATENATE -> Texts.concatenate(first, values.get(1), settings);
      case LENGTH, CHAR_LENGTH -> Texts.length(first, settings);
      case LOWER, UPPER -> Texts.changeCase(operation, first, settings);
      case SUBSTRING, SUBSTR -> Texts.substring(values, settings);
      case DATE -> Times.convert(first, Type.DATE, settings);
      case EXTRACT -> Times.extract(first, values.get(1), settings);
      case DATE_TRUNC -> Times.truncate(first, values.get(1), settings);
      default -> Comparisons.compare(operation, first, values.get(1), settings);
    };
  }

  private Value arithmetic(Operation operation, Value left, Value right) {
    if (left.type.isTemporal()) {
      return Times.arithmetic(operation, left, right, settings);
    }
    return Arithmetic.binary(
        operation,
        Conversions.typed(left, right.type, settings),
        Conversions.typed(right, left.type, settings),
        hazards);
  }

  private static Value connect(Operation connective, List<Value> terms) {
    Value whole =
        Value.condition(
            terms.stream().map(term -> term.sql).collect(joining(" " + connective.symbol + " ")));
    return connective == Operation.OR
        ? whole
        : whole.withFindings(terms.stream().flatMap(term -> term.findings().stream()).toList());
  }

  /** A result can only fail on the rows that choose it. */
  private Value choice(List<Expr> arguments) {
    List<String> conditions = new ArrayList<>();
    List<Value> results = new ArrayList<>();
    List<Hazards> failures = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (i % 2 == 0 && i < arguments.size() - 1) {
        conditions.add(condition(arguments.get(i)).sql);
      } else if (i == arguments.size() - 1 && arguments.get(i).equals(Expr.NULL)) {
        // This null is no reason for the planner to simplify anything.
        results.add(inputs.constant(Expr.NULL));
        failures.add(hazards.apart());
      } else {
        Hazards failure = hazards.apart();
        results.add(
            new Expressions(inputs, scope, failure, grouping, outer).value(arguments.get(i)));
        failures.add(failure);
      }
    }
    if (!failures.stream().allMatch(Hazards::isEmpty)) {
      hazards.add(Choices.caseOf(conditions, failures.stream().map(Hazards::sql).toList()));
    }
    return Choices.choose(conditions, results, settings);
  }
}
