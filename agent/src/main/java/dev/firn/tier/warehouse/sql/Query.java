package dev.firn.tier.warehouse.sql;

import dev.firn.sql.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A query within the allowed syntax. It is immutable, and serves every execution of its text. */
public final class Query {
  private Query() {}

  /** Throws a {@link Refusal} for anything else. */
  public static Query parse(Tokens tokens) {
    throw Obstacle.SYNTAX.refusal();
  }

  /** The tables that it names, each as SQL that {@code to_regclass} resolves. */
  public Set<String> tables() {
    return Set.of();
  }

  /**
   * Throws a {@link Refusal} unless the engine will answer as PostgreSQL would.
   *
   * @param tables by the names in {@link #tables}; one that is missing is refused
   */
  public Translation translate(
      Map<String, Table> tables, List<Parameter> parameters, SessionSettings settings) {
    throw Obstacle.SYNTAX.refusal();
  }
}
