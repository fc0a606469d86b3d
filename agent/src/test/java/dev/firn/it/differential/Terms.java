package dev.firn.it.differential;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Generates expressions over some columns. A few are ill-typed, since errors must match too. */
final class Terms {
  private static final List<Kind> KINDS =
      Stream.concat(
              Stream.of(Kind.values()),
              Stream.of(Kind.INTEGER, Kind.INTEGER, Kind.DECIMAL, Kind.DECIMAL, Kind.TEXT))
          .toList();

  private final Dice dice;
  private final Constants constants;
  private final Function<Kind, String> columns;

  /** The columns may be aggregates, or those of a subquery. */
  Terms(Dice dice, Constants constants, Function<Kind, String> columns) {
    this.dice = dice;
    this.constants = constants;
    this.columns = columns;
  }

  Kind kind() {
    return dice.of(KINDS);
  }

  /** Mostly the same kind, and else one that PostgreSQL may convert. */
  Kind akin(Kind kind) {
    if (!dice.oneIn(4)) {
      return kind;
    }
    return switch (kind) {
      case INTEGER, DECIMAL, FLOAT ->
          dice.of(List.of(Kind.INTEGER, Kind.DECIMAL, Kind.DECIMAL, Kind.FLOAT));
      case TEXT, PADDED -> dice.of(List.of(Kind.TEXT, Kind.PADDED));
      case DATE, TIMESTAMP, TIMESTAMPTZ ->
          dice.of(List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ));
      default -> dice.oneIn(10) ? kind() : kind;
    };
  }

  String of(Kind kind, int depth) {
    if (depth <= 0 || dice.oneIn(3)) {
      return columns.apply(kind);
    }
    int below = depth - 1;
    if (kind != Kind.PADDED && dice.oneIn(5)) {
      return choice(kind, below);
    }
    return switch (kind) {
      case INTEGER -> integer(below);
      case DECIMAL -> decimal(below);
      case TEXT -> text(below);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> time(kind, below);
      case BOOLEAN -> "(" + condition(below) + ")";
      default -> columns.apply(kind);
    };
  }

  String condition(int depth) {
    if (depth > 0 && dice.oneIn(3)) {
      String form =
          dice.of(
              "%s and %s",
              "(%s or %s)", "%s or %s", "not (%s and %s)", "((%s) is not true or not %s)");
      return form.formatted(condition(depth - 1), condition(depth - 1));
    }
    Kind kind = kind();
    String left = of(kind, depth);
    String not = dice.of("", "", " not");
    if ((kind == Kind.TEXT || kind == Kind.PADDED) && dice.oneIn(2)) {
      return left + not + dice.of(" like ", " like ", " like ", " ilike ") + constants.pattern();
    }
    return switch (dice.below(9)) {
      case 0 -> left + " is" + not + " null";
      case 1 -> left + not + " between " + operand(akin(kind), 0) + " and " + operand(kind, 0);
      case 2 ->
          left
              + not
              + " in ("
              + dice.some(
                  7,
                  () ->
                      dice.oneIn(9) ? of(kind, 0) : constants.of(dice.oneIn(3) ? akin(kind) : kind))
              + ")";
      case 5 -> operand(kind, 0) + comparison() + operand(kind, 0);
      case 3 -> left + " is" + not + " distinct from " + operand(akin(kind), depth - 1);
      case 4 -> operand(akin(kind), 0) + comparison() + left;
      default -> left + comparison() + operand(akin(kind), depth - 1);
    };
  }

  String comparison() {
    return dice.of(" = ", "=", " <> ", " != ", " < ", "<=", " > ", " >= ");
  }

  String aggregate(Kind kind) {
    String distinct = dice.oneIn(7) ? "distinct " : "";
    String extreme = dice.of("min(", "max(");
    String call =
        switch (kind) {
          case INTEGER ->
              switch (dice.below(4)) {
                case 0 -> "count(*";
                case 1 -> "count(" + dice.of("", "distinct ") + of(kind(), 1);
                default -> dice.of("sum(", extreme) + distinct + of(kind, 1);
              };
          case DECIMAL -> dice.of("sum(", "avg(", "avg(", extreme) + distinct + of(exact(), 2);
          case BOOLEAN -> dice.of("bool_and(", "bool_or(") + condition(0);
          case UUID -> "count(" + distinct + of(kind, 0);
          default -> extreme + of(kind, 1);
        };
    return call + ")" + (dice.oneIn(8) ? " filter (where " + condition(0) + ")" : "");
  }

  private String operand(Kind kind, int depth) {
    return dice.oneIn(3) ? of(kind, depth) : constants.of(kind);
  }

  private Kind exact() {
    return dice.oneIn(3) ? Kind.INTEGER : Kind.DECIMAL;
  }

  private String choice(Kind kind, int depth) {
    String first = of(kind, depth);
    String second = operand(kind == Kind.DECIMAL ? exact() : kind, depth);
    return switch (dice.below(6)) {
      case 0, 1 -> "coalesce(%s, %s)".formatted(first, second);
      case 2 -> "case when %s then %s end".formatted(condition(depth), first);
      case 3 ->
          "case %s when %s then %s else %s end"
              .formatted(of(Kind.INTEGER, 0), constants.small(0, 3), second, first);
      case 4 ->
          kind == Kind.TEXT || kind.compareTo(Kind.DECIMAL) <= 0
              ? "nullif(%s, %s)".formatted(first, second)
              : first;
      default -> "case when %s then %s else %s end".formatted(condition(depth), first, second);
    };
  }

  private String arithmetic(Kind left, Kind right, int depth, String... operators) {
    String operator = dice.of(operators);
    String second = operand(right, depth);
    if ("/%".contains(operator) && dice.oneIn(2)) {
      second = "nullif(" + of(right, depth) + ", 0)";
    }
    return dice.of("(%s %s %s)", "%s %s %s").formatted(of(left, depth), operator, second);
  }

  private String integer(int depth) {
    return switch (dice.below(10)) {
      case 0 -> dice.of("- ", "abs") + "(" + of(Kind.INTEGER, depth) + ")";
      case 1 ->
          dice.of("length(", "char_length(")
              + of(dice.oneIn(3) ? Kind.PADDED : Kind.TEXT, depth)
              + ")";
      case 2 -> "(" + of(Kind.DATE, depth) + " - " + operand(Kind.DATE, 0) + ")";
      case 3 -> "cast(" + of(exact(), depth) + " as " + dice.of("smallint", "int", "bigint") + ")";
      case 4 ->
          "case when %1$s = 0 then 0 else %2$s / %1$s end"
              .formatted(of(Kind.INTEGER, 0), operand(Kind.INTEGER, depth));
      default -> arithmetic(Kind.INTEGER, Kind.INTEGER, depth, "+", "-", "*", "/", "%");
    };
  }

  private String decimal(int depth) {
    return switch (dice.below(10)) {
      case 0 -> dice.of("- ", "abs", "round") + "(" + of(Kind.DECIMAL, depth) + ")";
      case 1 -> "round(" + of(exact(), depth) + ", " + constants.small(0, 6) + ")";
      case 2 -> "(" + of(Kind.INTEGER, depth) + ")::numeric";
      case 3 ->
          "extract(%s from %s)"
              .formatted(
                  dice.of(
                      "year", "quarter", "month", "week", "day", "dow", "isodow", "doy", "hour",
                      "minute"),
                  of(anyTime(), depth));
      case 4 -> arithmetic(Kind.INTEGER, Kind.DECIMAL, depth, "+", "-", "*", "/");
      default -> arithmetic(Kind.DECIMAL, exact(), depth, "+", "-", "*", "/");
    };
  }

  private String text(int depth) {
    String text = of(dice.oneIn(4) ? Kind.PADDED : Kind.TEXT, depth);
    return switch (dice.below(7)) {
      case 0 -> dice.of("lower(", "upper(") + text + ")";
      case 1 ->
          "substring(%s from %s for %s)"
              .formatted(text, constants.small(1, 3), constants.small(0, 3));
      case 2 -> "substr(%s, %s)".formatted(text, constants.small(0, 5));
      case 3 -> "(" + text + ")::" + dice.of("text", "varchar");
      case 4 -> "(" + of(Kind.INTEGER, depth) + ")::text";
      default -> "(" + text + " || " + operand(akin(Kind.TEXT), depth) + ")";
    };
  }

  private Kind anyTime() {
    return dice.of(List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ));
  }

  private String time(Kind kind, int depth) {
    String sign = dice.of(" + ", " - ");
    if (dice.oneIn(4)) {
      return "cast(" + of(anyTime(), depth) + " as " + kind + ")";
    }
    if (kind == Kind.DATE && dice.oneIn(4)) {
      return "date(" + of(anyTime(), depth) + ")";
    }
    if (kind == Kind.DATE) {
      return "("
          + of(kind, depth)
          + sign
          + (dice.oneIn(3) ? of(Kind.INTEGER, 0) : constants.small(0, 400))
          + ")";
    }
    Kind from = dice.oneIn(3) ? Kind.DATE : kind;
    return dice.oneIn(2)
        ? "(" + operand(from, depth) + sign + constants.interval() + ")"
        : "date_trunc('%s', %s)"
            .formatted(
                dice.of("year", "quarter", "month", "week", "day", "hour", "second"),
                of(from, depth));
  }
}
