package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;

/** Gives untyped constants their type, and translates casts. */
final class Conversions {
  private Conversions() {}

  /** A value as it is, unless it is untyped and takes this type. */
  static Value typed(Value value, Type type, SessionSettings settings) {
    if (value.type != Type.UNKNOWN) {
      return value;
    }
    OPERAND_TYPES.unless(type != Type.UNKNOWN);
    return Constants.of(type, value.isNull() ? null : (String) value.constant(), settings);
  }

  static Value cast(Value value, Type type, Hazards hazards, SessionSettings settings) {
    Type from = value.type;
    if (from == Type.UNKNOWN || from == type) {
      return typed(value, type, settings);
    }
    if (from.isExact() && type.isExact()) {
      return Arithmetic.convert(value, type, hazards);
    }
    if (from.isTemporal() && type.isTemporal()) {
      return Times.convert(value, type, settings);
    }
    OPERAND_TYPES.unless(type.isText() && (from.isText() || from.isInteger()));
    return from.isText()
        ? Texts.asText(value, settings).as(type, value.sql)
        : new Value(type, "CAST(" + value.sql + " AS VARCHAR)");
  }
}
