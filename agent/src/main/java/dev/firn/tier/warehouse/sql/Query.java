package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.COLLATION;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import dev.firn.sql.Tokens;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query within the allowed syntax. It is immutable, and serves every execution of its text. */
public final class Query {
  private final Select select;
  private final Select.Ending ending;
  private final Set<String> tables;
  private final int placeholders;
  private final boolean hasBackslash;

  Query(
      Select select,
      Select.Ending ending,
      Set<String> tables,
      int placeholders,
      boolean hasBackslash) {
    this.select = select;
    this.ending = ending;
    this.tables = Collections.unmodifiableSet(tables);
    this.placeholders = placeholders;
    this.hasBackslash = hasBackslash;
  }

  /** Throws a {@link Refusal} for anything else. */
  public static Query parse(Tokens tokens) {
    return new SelectParser(tokens, false).query();
  }

  /** What the text alone shows against a shape, whose literals are masked; null if nothing. */
  public static @Nullable Obstacle obstacleIn(Tokens masked) {
    try {
      new SelectParser(masked, true).query();
      return null;
    } catch (Refusal refusal) {
      return refusal.obstacle();
    }
  }

  /** The tables that it names, each as SQL that {@code to_regclass} resolves. */
  public Set<String> tables() {
    return tables;
  }

  /**
   * Throws a {@link Refusal} unless the engine will answer as PostgreSQL would.
   *
   * @param tables by the names in {@link #tables}; one that is missing is refused
   */
  public Translation translate(
      Map<String, Table> tables, List<Parameter> parameters, SessionSettings settings) {
    COLLATION.unless(settings.utf8());
    VALUE.unless(parameters.size() == placeholders);
    VALUE.unless(settings.standardStrings() || !hasBackslash);
    return new Translation(new Inputs(tables, parameters, settings), select, ending);
  }
}
