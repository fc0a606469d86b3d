package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.COLLATION;
import static dev.firn.tier.warehouse.sql.Obstacle.FLOATING_POINT;
import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Brings values to one type of the engine's, in which they compare as in PostgreSQL. */
final class Comparisons {
  /** A decimal of so few digits becomes the nearest double by one exact division. */
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private Comparisons() {}

  static Value compare(Operation operation, Value left, Value right, SessionSettings settings) {
    List<Value> pair = typedPair(left, right, settings);
    if (operation != Operation.EQUAL
        && operation != Operation.UNEQUAL
        && operation != Operation.IS_DISTINCT) {
      requireOrder(pair, settings);
    }
    List<String> sql = aligned(pair, settings);
    Value condition = Value.condition(sql.get(0) + " " + operation.symbol + " " + sql.get(1));
    if (operation != Operation.EQUAL) {
      return condition;
    }
    return left.origin() != null
        ? withSearch(condition, pair, sql)
        : withSearch(condition, List.of(pair.get(1), pair.get(0)), List.of(sql.get(1), sql.get(0)));
  }

  static Value between(Value value, Value low, Value high, SessionSettings settings) {
    OPERAND_TYPES.unless(value.type != Type.UNKNOWN || low.type == high.type);
    return Value.condition(
        compare(Operation.AT_LEAST, value, low, settings).sql
            + " AND "
            + compare(Operation.AT_MOST, value, high, settings).sql);
  }

  /**
   * PostgreSQL compares by the list's common type, or one by one. The lists allowed here mean the
   * same either way.
   */
  static Value in(List<Value> arguments, SessionSettings settings) {
    Type type = arguments.get(0).type;
    FLOATING_POINT.unless(!type.isFloat());
    List<Value> values = new ArrayList<>();
    for (Value argument : arguments) {
      Value value = Conversions.typed(argument, type, settings);
      boolean text =
          type.isText()
              && (value.type == Type.VARCHAR || (value.type == Type.TEXT && type != Type.BPCHAR));
      OPERAND_TYPES.unless(value.type == type || text || (type.isExact() && value.type.isExact()));
      values.add(values.isEmpty() ? value : Texts.comparedWith(type, value));
    }
    List<String> sql = aligned(values, settings);
    String list = String.join(", ", sql.subList(1, sql.size()));
    return withSearch(Value.condition(sql.get(0) + " IN (" + list + ")"), values, sql);
  }

  static Value inQuery(Value left, Block query, SessionSettings settings) {
    List<String> sql = aligned(typedPair(left, query.onlyValue(), settings), settings);
    return Value.condition(sql.get(0) + " IN (" + query.sql(List.of(sql.get(1))) + ")");
  }

  /** The engine orders text by code point. */
  static void requireOrder(List<Value> values, SessionSettings settings) {
    if (values.get(0).type.isText()) {
      boolean ascii = values.stream().allMatch(value -> value.bounds().plain());
      COLLATION.unless(Texts.collation(values, settings).isBytewise(ascii));
    }
  }

  private static List<Value> typedPair(Value left, Value right, SessionSettings settings) {
    Value first = Conversions.typed(left, right.type, settings);
    Value second = Conversions.typed(right, left.type, settings);
    return List.of(Texts.comparedWith(second.type, first), Texts.comparedWith(first.type, second));
  }

  private static Value withSearch(Value condition, List<Value> values, List<String> sql) {
    Value column = values.get(0);
    boolean plain =
        sql.get(0).equals(column.sql)
            && values.stream()
                .skip(1)
                .allMatch(value -> value.constant() != null && !value.isNull());
    return plain ? condition.searching(column, false, sql.subList(1, sql.size())) : condition;
  }

  private static List<String> aligned(List<Value> values, SessionSettings settings) {
    Type type = values.stream().map(value -> value.type).reduce(Type::wider).orElseThrow();
    Function<Value, String> conversion = value -> value.sql;
    if (all(values, Type::isText)) {
      Texts.collation(values, settings);
    } else if (all(values, Type::isTemporal)) {
      return Times.aligned(values, type, settings);
    } else if (type == Type.NUMERIC && all(values, Type::isExact)) {
      int scale = values.stream().mapToInt(Value::scale).max().orElseThrow();
      conversion = value -> Decimals.at(scale, value);
    } else if (type.isFloat() && !all(values, type::equals)) {
      conversion = Comparisons::asDouble;
    } else {
      OPERAND_TYPES.unless(
          all(values, Type::isInteger) || (all(values, type::equals) && type != Type.INTERVAL));
    }
    return values.stream().map(conversion).toList();
  }

  private static boolean all(List<Value> values, Predicate<Type> test) {
    return values.stream().allMatch(value -> test.test(value.type));
  }

  private static String asDouble(Value value) {
    if (value.constant() instanceof BigDecimal number) {
      return Constants.floating(Type.FLOAT8, number.toString()).sql;
    }
    if (!value.type.isFloat()) {
      OPERAND_TYPES.unless(value.type.isExact());
      FLOATING_POINT.unless(value.bounds().digits() + value.scale() <= EXACT_DOUBLE_DIGITS);
    }
    return "CAST(" + value.sql + " AS DOUBLE)";
  }
}
