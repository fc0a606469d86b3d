package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FLOATING_POINT;
import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;
import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/** Exact arithmetic, with PostgreSQL's result types, scales and errors. */
final class Arithmetic {
  private static final int MAX_ROUNDED_SCALE = 24;

  private Arithmetic() {}

  static Value binary(Operation operation, Value left, Value right, Hazards hazards) {
    requireExact(left);
    requireExact(right);
    Type type = left.type.wider(right.type);
    Value result =
        type.isInteger() ? integer(operation, type, left, right) : numeric(operation, left, right);
    result = result.variableIf(left.isVariable() || right.isVariable());
    if ((operation == Operation.DIVIDE || operation == Operation.REMAINDER) && right.mayBeZero()) {
      hazards.add("(" + right.sql + " = 0 AND " + left.sql + " IS NOT NULL)", result);
    }
    return inRange(result, hazards);
  }

  static Value negate(Value value, Hazards hazards) {
    return signed("-", value, value.bounds().negate(), hazards);
  }

  static Value abs(Value value, Hazards hazards) {
    Bounds bounds = new Bounds(BigDecimal.ZERO, value.bounds().magnitude(), true);
    return signed("abs", value, bounds, hazards);
  }

  private static Value signed(String function, Value value, Bounds bounds, Hazards hazards) {
    requireExact(value);
    String operand =
        value.type.isInteger() ? holding(bounds.union(value.bounds()), value) : value.sql;
    return inRange(value.as("(" + function + "(" + operand + "))").withBounds(bounds), hazards);
  }

  static Value round(List<Value> arguments) {
    Value value = arguments.get(0);
    requireExact(value);
    if (arguments.size() == 1) {
      FLOATING_POINT.unless(value.type == Type.NUMERIC);
      return round(value, 0);
    }
    OPERAND_TYPES.unless(arguments.get(1).type != Type.INT8);
    return round(value, (int) Constants.within(arguments.get(1), 0, MAX_ROUNDED_SCALE));
  }

  private static Value round(Value value, int scale) {
    Bounds bounds =
        new Bounds(
            value.bounds().low().setScale(scale, RoundingMode.HALF_UP),
            value.bounds().high().setScale(scale, RoundingMode.HALF_UP),
            true);
    String sql =
        scale >= value.scale()
            ? Decimals.at(scale, value)
            : "round(" + value.sql + ", " + scale + ")";
    return new Value(Type.NUMERIC, sql)
        .withScale(scale, null)
        .withBounds(bounds)
        .variableIf(value.isVariable());
  }

  /** A cast from one exact type to another. */
  static Value convert(Value value, Type type, Hazards hazards) {
    if (type == Type.NUMERIC) {
      return value.as(type, Decimals.at(value.scale(), value));
    }
    Value whole = value.type == Type.NUMERIC ? round(value, 0) : value;
    return inRange(whole.as(type, holding(whole.bounds(), whole)), hazards);
  }

  static void requireExact(Value value) {
    FLOATING_POINT.unless(!value.type.isFloat());
    OPERAND_TYPES.unless(value.type.isExact());
  }

  private static Value integer(Operation operation, Type type, Value left, Value right) {
    Bounds bounds = bounds(operation, left.bounds(), right.bounds());
    Bounds all = bounds.union(left.bounds()).union(right.bounds());
    String symbol = operation == Operation.DIVIDE ? "//" : operation.symbol;
    String sql = "(" + holding(all, left) + " " + symbol + " " + holding(all, right) + ")";
    return new Value(type, sql).withBounds(bounds);
  }

  private static Bounds bounds(Operation operation, Bounds left, Bounds right) {
    return switch (operation) {
      case ADD -> left.plus(right);
      case SUBTRACT -> left.plus(right.negate());
      case MULTIPLY -> left.times(right);
      case DIVIDE -> left.times(Bounds.of(right.low().signum() < 0 ? -1 : 0, 1));
      default ->
          Bounds.around(left.magnitude().min(right.magnitude().subtract(BigDecimal.ONE).abs()));
    };
  }

  /** An integer in a type of the engine's that is wide enough not to overflow. */
  private static String holding(Bounds bounds, Value value) {
    String type =
        Stream.of(Type.INT4, Type.INT8)
            .filter(integer -> Bounds.of(integer).contains(bounds))
            .map(integer -> integer.engineName)
            .findFirst()
            .orElse("HUGEINT");
    return "CAST(" + value.sql + " AS " + type + ")";
  }

  private static Value inRange(Value result, Hazards hazards) {
    // The engine holds no more than this, and the bounds of a long product stay small.
    MAY_FAIL.unless(result.bounds().digits() <= 4 * Decimals.MAX_WIDTH);
    Bounds range = Bounds.of(result.type);
    if (result.type.isInteger() && !range.contains(result.bounds())) {
      hazards.add(
          "(%s NOT BETWEEN %s AND %s)".formatted(result.sql, range.low(), range.high()), result);
    }
    return result;
  }

  private static Value numeric(Operation operation, Value left, Value right) {
    if (operation == Operation.DIVIDE) {
      return Quotient.of(left, right);
    }
    OPERAND_TYPES.unless(operation != Operation.REMAINDER);
    boolean product = operation == Operation.MULTIPLY;
    Bounds bounds = bounds(operation, left.bounds(), right.bounds());
    int scale = product ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
    MAY_FAIL.unless(scale <= Decimals.MAX_WIDTH);
    String first = Decimals.operand(product ? left.scale() : scale, left, bounds, scale);
    String second = Decimals.at(product ? right.scale() : scale, right);
    String shown =
        left.hasVaryingScale() || right.hasVaryingScale()
            ? (product ? "(%s + %s)" : "greatest(%s, %s)")
                .formatted(left.shownScale(), right.shownScale())
            : null;
    return new Value(Type.NUMERIC, "(" + first + " " + operation.symbol + " " + second + ")")
        .withScale(scale, shown)
        .withBounds(bounds);
  }
}
