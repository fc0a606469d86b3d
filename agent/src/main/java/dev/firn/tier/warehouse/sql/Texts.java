package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.COLLATION;
import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import java.util.List;
import java.util.Objects;

/** Functions of text. A {@code char(n)} is held without its padding, as these take it. */
final class Texts {
  private static final int MAX_LENGTH = 1 << 30;

  private Texts() {}

  static Value asText(Value value, SessionSettings settings) {
    Value typed = Conversions.typed(value, Type.TEXT, settings);
    OPERAND_TYPES.unless(typed.type.isText());
    if (typed.type == Type.TEXT) {
      return typed;
    }
    return typed.constant() instanceof String text
        ? Constants.text(Type.TEXT, text)
        : typed.as(Type.TEXT, typed.sql);
  }

  /** A {@code varchar} that meets a {@code char(n)} loses its trailing spaces too. */
  static Value comparedWith(Type other, Value value) {
    if (other != Type.BPCHAR || value.type != Type.VARCHAR) {
      return value;
    }
    return value.constant() instanceof String text
        ? Constants.text(Type.BPCHAR, text)
        : value.as("rtrim(" + value.sql + ", ' ')");
  }

  /** A column's own collation beats the database's; PostgreSQL cannot choose between two. */
  static Collation collation(List<Value> values, SessionSettings settings) {
    List<Collation> own =
        values.stream().map(Value::collation).filter(Objects::nonNull).distinct().toList();
    COLLATION.unless(own.size() <= 1);
    return own.isEmpty() ? settings.collation() : own.get(0);
  }

  static Value concatenate(Value left, Value right, SessionSettings settings) {
    Value first = asText(left, settings);
    Value second = asText(right, settings);
    if (first.constant() instanceof String head && second.constant() instanceof String tail) {
      return Constants.text(Type.TEXT, head + tail);
    }
    return new Value(Type.TEXT, "(" + first.sql + " || " + second.sql + ")")
        .withBounds(first.bounds().union(second.bounds()))
        .variableIf(first.isVariable() || second.isVariable())
        .withCollation(collation(List.of(first, second), settings));
  }

  static Value length(Value value, SessionSettings settings) {
    Value text = asText(value, settings);
    return new Value(Type.INT4, "length(" + text.sql + ")")
        .withBounds(Bounds.of(0, MAX_LENGTH))
        .variableIf(text.isVariable());
  }

  static Value changeCase(Operation function, Value value, SessionSettings settings) {
    Value text = asText(value, settings);
    requirePlainCase(List.of(text), settings);
    return text.as(function.word() + "(" + text.sql + ")");
  }

  /** Beyond ASCII, case depends on the server's libraries. */
  static void requirePlainCase(List<Value> values, SessionSettings settings) {
    COLLATION.unless(collation(values, settings).foldsAsciiPlainly());
    VALUE.unless(values.stream().allMatch(value -> value.bounds().plain()));
  }

  static Value substring(List<Value> arguments, SessionSettings settings) {
    Value text = asText(arguments.get(0), settings);
    StringBuilder sql = new StringBuilder("substring(").append(text.sql);
    for (int i = 1; i < arguments.size(); i++) {
      OPERAND_TYPES.unless(arguments.get(i).type != Type.INT8);
      sql.append(", ").append(Constants.within(arguments.get(i), i == 1 ? 1 : 0, MAX_LENGTH - 1));
    }
    return text.as(sql + ")");
  }
}
