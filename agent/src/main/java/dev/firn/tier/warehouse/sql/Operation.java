package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FUNCTION;

import java.util.Arrays;
import java.util.Locale;

/** The operators and scalar functions that are allowed. */
enum Operation {
  OR("OR"),
  AND("AND"),
  NOT,
  IS_NULL("IS NULL"),
  IS_TRUE("IS TRUE"),
  IS_FALSE("IS FALSE"),
  IS_DISTINCT("IS DISTINCT FROM"),
  EQUAL("="),
  UNEQUAL("<>"),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  BETWEEN,
  IN,
  IN_QUERY,
  EXISTS,
  /** The text, the pattern and the escape character. */
  LIKE,
  ILIKE,
  CONCATENATE("||"),
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  NEGATE,
  /** Each condition and its result, then the result otherwise. */
  CASE,
  COALESCE,
  NULLIF,
  ABS,
  ROUND,
  LENGTH,
  CHAR_LENGTH,
  LOWER,
  UPPER,
  SUBSTRING,
  SUBSTR,
  DATE,
  EXTRACT,
  DATE_TRUNC;

  final String symbol;

  Operation() {
    this("");
  }

  Operation(String symbol) {
    this.symbol = symbol;
  }

  static Operation function(String name) {
    return Arrays.stream(values())
        .filter(operation -> operation.isFunction() && operation.word().equals(name))
        .findAny()
        .orElseThrow(FUNCTION::refusal);
  }

  boolean compares() {
    return compareTo(IS_NULL) >= 0 && compareTo(ILIKE) <= 0;
  }

  boolean isFunction() {
    return compareTo(COALESCE) >= 0;
  }

  boolean takes(int arguments) {
    return switch (this) {
      case COALESCE -> true;
      case NULLIF, EXTRACT, DATE_TRUNC -> arguments == 2;
      case ROUND -> arguments <= 2;
      case SUBSTRING, SUBSTR -> arguments == 2 || arguments == 3;
      default -> arguments == 1;
    };
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
