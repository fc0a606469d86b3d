package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * {@code CASE}, {@code COALESCE} and {@code NULLIF}: one of several values, in their common type.
 */
final class Choices {
  private Choices() {}

  /** The results have one more element than the conditions: the result otherwise. */
  static Value choose(List<String> conditions, List<Value> results, SessionSettings settings) {
    List<Value> elseFirst = new ArrayList<>(results);
    Collections.rotate(elseFirst, 1);
    List<Value> typed = typed(results, commonType(elseFirst), settings);
    return merge(
        typed, commonType(elseFirst), parts -> caseOf(conditions, parts), conditions, settings);
  }

  static Value coalesce(List<Value> values, SessionSettings settings) {
    Type type = commonType(values);
    List<Value> typed = typed(values, type, settings);
    List<String> conditions =
        typed.stream().limit(typed.size() - 1).map(value -> value.sql + " IS NOT NULL").toList();
    return merge(
        typed, type, parts -> "coalesce(" + String.join(", ", parts) + ")", conditions, settings);
  }

  static Value nullIf(Value value, Value unwanted, SessionSettings settings) {
    Value other = Conversions.typed(unwanted, value.type, settings);
    Value kept;
    if (value.type.isExact() && other.type.isExact()) {
      kept =
          other.type == Type.NUMERIC
              ? value.as(other.type, Decimals.at(value.scale(), value))
              : value;
    } else {
      OPERAND_TYPES.unless(value.type != Type.BPCHAR && other.type != Type.BPCHAR);
      kept =
          Texts.asText(value, settings)
              .withCollation(Texts.collation(List.of(value, other), settings));
    }
    String equal = Comparisons.compare(Operation.EQUAL, value, other, settings).sql;
    Value result = kept.as(caseOf(List.of(equal), List.of("NULL", kept.sql)));
    return other.constant() instanceof BigDecimal number && number.signum() == 0
        ? result.neverZero()
        : result;
  }

  static String caseOf(List<String> conditions, List<String> results) {
    StringBuilder sql = new StringBuilder("(CASE");
    for (int i = 0; i < conditions.size(); i++) {
      sql.append(" WHEN ").append(conditions.get(i)).append(" THEN ").append(results.get(i));
    }
    return sql.append(" ELSE ").append(results.get(conditions.size())).append(" END)").toString();
  }

  /** Numbers take the widest type; of kinds of text, the first one wins. */
  private static Type commonType(List<Value> values) {
    Type common = Type.UNKNOWN;
    for (Value value : values) {
      Type type = value.type;
      OPERAND_TYPES.unless(type != Type.BPCHAR && type != Type.INTERVAL);
      if (common == Type.UNKNOWN || (common.isExact() && type.isExact())) {
        common = common.wider(type);
      } else {
        OPERAND_TYPES.unless(
            type == Type.UNKNOWN || type == common || (type.isText() && common.isText()));
      }
    }
    return common == Type.UNKNOWN ? Type.TEXT : common;
  }

  private static List<Value> typed(List<Value> values, Type type, SessionSettings settings) {
    return values.stream().map(value -> Conversions.typed(value, type, settings)).toList();
  }

  private static Value merge(
      List<Value> values,
      Type type,
      Function<List<String>, String> choice,
      List<String> conditions,
      SessionSettings settings) {
    List<Value> present = values.stream().filter(value -> !value.isNull()).toList();
    int scale = present.stream().mapToInt(Value::scale).max().orElse(0);
    boolean varies =
        present.stream().anyMatch(value -> value.hasVaryingScale() || value.scale() != scale);
    List<String> shown = values.stream().map(Value::shownScale).toList();
    List<String> parts =
        values.stream()
            .map(value -> type == Type.NUMERIC ? Decimals.at(scale, value) : value.sql)
            .toList();
    boolean modified = values.stream().anyMatch(value -> value.modifier() != Value.Modifier.NONE);
    return new Value(type, choice.apply(parts))
        .withModifier(modified ? Value.Modifier.CHOSEN : Value.Modifier.NONE)
        .withScale(
            scale, !varies ? null : conditions.isEmpty() ? shown.get(0) : caseOf(conditions, shown))
        .withBounds(present.stream().map(Value::bounds).reduce(Bounds::union).orElse(Bounds.PLAIN))
        .withCollation(Texts.collation(values, settings))
        .variableIf(values.stream().allMatch(Value::isVariable));
  }
}
