package dev.firn.tier.warehouse.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** One execution of a query, in the engine's SQL. */
public final class Translation {
  private Translation() {}

  public List<Scan> scans() {
    return List.of();
  }

  /** The OIDs of the result's columns. */
  public List<Integer> types() {
    return List.of();
  }

  /**
   * The statement to run, with its values written in. Every column read must have its bounds.
   *
   * @param relation gives a table's name or a query in brackets, with the columns of that scan
   */
  public String sql(Function<Scan, String> relation) {
    throw Obstacle.SYNTAX.refusal();
  }

  /** The engine's rows in PostgreSQL's text format. It may still throw a {@link Refusal}. */
  public Cells render(ResultSet rows, long maxBytes) throws SQLException {
    throw Obstacle.SYNTAX.refusal();
  }
}
