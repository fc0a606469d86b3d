package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;

import java.util.LinkedHashSet;
import java.util.Set;

/** Conditions under which PostgreSQL would raise an error that bounds could not rule out. */
final class Hazards {
  /** Whether both databases evaluate the expressions here on the same rows. */
  private final boolean observable;

  private final Set<String> conditions = new LinkedHashSet<>();
  private int length;

  Hazards(boolean observable) {
    this.observable = observable;
  }

  /** For a part that is evaluated on other rows, whose hazards the caller passes on. */
  Hazards apart() {
    return new Hazards(observable);
  }

  /** PostgreSQL computes a constant, and fails on it, even if there are no rows. */
  void add(String condition, Value result) {
    MAY_FAIL.unless(result.isVariable());
    add(condition);
  }

  void add(String condition) {
    MAY_FAIL.unless(observable);
    length += condition.length();
    TOO_COMPLEX.unless(length <= Value.MAX_LENGTH);
    conditions.add(condition);
  }

  boolean isEmpty() {
    return conditions.isEmpty();
  }

  /** True or false, and never null. */
  String sql() {
    return isEmpty() ? "false" : "coalesce(" + String.join(" OR ", conditions) + ", false)";
  }
}
