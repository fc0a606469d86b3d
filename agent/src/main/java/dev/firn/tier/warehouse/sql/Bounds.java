package dev.firn.tier.warehouse.sql;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What is known of all the values of a column or an expression. It shows that PostgreSQL would
 * raise no error, whichever rows its plan happens to look at.
 *
 * @param low no exact number is lower; no time has been moved back by more days
 * @param high no exact number is higher; no time has been moved on by more days
 * @param plain every time is finite, and all text is ASCII
 */
public record Bounds(BigDecimal low, BigDecimal high, boolean plain) {
  static final Bounds PLAIN = of(BigDecimal.ONE);

  /** Reads a column of a finished copy, in one scan. */
  public static Bounds measure(Connection engine, String relation, Column column)
      throws SQLException {
    Type type = column.knownType();
    String range = type.isExact() ? "min(%1$s)::VARCHAR, max(%1$s)::VARCHAR" : "NULL, NULL";
    String odd =
        type.isText()
            ? "bool_or(strlen(%1$s) <> length(%1$s))"
            : type.isTemporal() ? "bool_or(isinf(%1$s))" : "false";
    String sql =
        ("SELECT " + range + ", " + odd + ", count(*) FROM %2$s")
            .formatted(column.engineName(), relation);
    try (Statement statement = engine.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      String low = row.getString(1);
      return low == null
          ? PLAIN.withPlain(!row.getBoolean(3))
          : new Bounds(new BigDecimal(low), new BigDecimal(row.getString(2)), true);
    }
  }

  static Bounds of(BigDecimal only) {
    return new Bounds(only, only, true);
  }

  static Bounds of(long low, long high) {
    return new Bounds(BigDecimal.valueOf(low), BigDecimal.valueOf(high), true);
  }

  /** From minus this to plus this. */
  static Bounds around(BigDecimal magnitude) {
    return new Bounds(magnitude.negate(), magnitude, true);
  }

  /** All that an integer type holds. */
  static Bounds of(Type integer) {
    return switch (integer) {
      case INT2 -> of(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT4 -> of(Integer.MIN_VALUE, Integer.MAX_VALUE);
      default -> of(Long.MIN_VALUE, Long.MAX_VALUE);
    };
  }

  Bounds withPlain(boolean plain) {
    return new Bounds(low, high, plain);
  }

  /** Bounds for the values of both. */
  public Bounds union(Bounds other) {
    return new Bounds(low.min(other.low), high.max(other.high), plain && other.plain);
  }

  Bounds plus(Bounds other) {
    return new Bounds(low.add(other.low), high.add(other.high), true);
  }

  Bounds negate() {
    return new Bounds(high.negate(), low.negate(), true);
  }

  Bounds times(Bounds other) {
    return of(low.multiply(other.low))
        .union(of(low.multiply(other.high)))
        .union(of(high.multiply(other.low)))
        .union(of(high.multiply(other.high)));
  }

  boolean contains(Bounds other) {
    return low.compareTo(other.low) <= 0 && high.compareTo(other.high) >= 0;
  }

  BigDecimal magnitude() {
    return low.abs().max(high.abs());
  }

  /** The digits before the point. */
  int digits() {
    BigDecimal magnitude = magnitude();
    return Math.max(0, magnitude.precision() - magnitude.scale());
  }
}
