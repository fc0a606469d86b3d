package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;

import java.math.BigDecimal;

/** Chooses the engine's DECIMAL types, so that it never rounds in choosing one itself. */
final class Decimals {
  static final int MAX_WIDTH = 38;

  /** Up to here the engine computes in 64 bits, which is several times faster. */
  private static final int NARROW_WIDTH = 18;

  private Decimals() {}

  static String cast(String sql, int width, int scale) {
    MAY_FAIL.unless(scale <= MAX_WIDTH);
    return "CAST(" + sql + " AS DECIMAL(" + width + "," + scale + "))";
  }

  /** An exact number as a DECIMAL of a scale that is no smaller than its own. */
  static String at(int scale, Value value) {
    if (value.type == Type.NUMERIC && value.scale() == scale) {
      return value.sql;
    }
    if (value.constant() instanceof BigDecimal number) {
      return Constants.numeric(number.setScale(scale)).sql;
    }
    return cast(value.sql, isNarrow(value.bounds(), scale) ? NARROW_WIDTH : MAX_WIDTH, scale);
  }

  /** The same, wide enough for the engine to compute a result within these bounds from it. */
  static String operand(int scale, Value value, Bounds result, int resultScale) {
    return isNarrow(result, resultScale) ? at(scale, value) : cast(value.sql, MAX_WIDTH, scale);
  }

  private static boolean isNarrow(Bounds bounds, int scale) {
    return bounds.digits() + scale <= NARROW_WIDTH;
  }
}
