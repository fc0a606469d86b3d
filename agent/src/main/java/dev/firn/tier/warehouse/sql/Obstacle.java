package dev.firn.tier.warehouse.sql;

import dev.firn.model.Labelled;

/** Why a query is not translated. The list is closed: {@code docs/warehouse-sql.md} explains it. */
public enum Obstacle implements Labelled {
  SYNTAX,
  TOO_COMPLEX,
  RELATION,
  COLUMN_TYPE,
  FUNCTION,
  OPERAND_TYPES,
  FLOATING_POINT,
  VARYING_SCALE,
  COLLATION,
  TIME_ZONE,
  VALUE,
  MAY_FAIL,
  TIED_LIMIT,
  TOO_LARGE;

  Refusal refusal() {
    return new Refusal(this);
  }

  void unless(boolean allowed) {
    if (!allowed) {
      throw refusal();
    }
  }
}
