package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The select list of one of the engine's subqueries, which has each expression once. */
final class Projection {
  private final String alias;
  private final Map<String, String> names = new LinkedHashMap<>();
  private int length;

  Projection(String alias) {
    this.alias = alias;
  }

  String alias() {
    return alias;
  }

  /** How the query around it refers to the expression. */
  String add(String sql) {
    if (!names.containsKey(sql)) {
      length += sql.length();
      TOO_COMPLEX.unless(length <= Value.MAX_LENGTH);
      names.put(sql, "v" + names.size());
    }
    return alias + "." + names.get(sql);
  }

  Value add(Value value) {
    return value.through(add(value.sql), () -> add(value.shownScale()));
  }

  List<String> columns() {
    return names.entrySet().stream()
        .map(named -> named.getKey() + " AS " + named.getValue())
        .toList();
  }
}
