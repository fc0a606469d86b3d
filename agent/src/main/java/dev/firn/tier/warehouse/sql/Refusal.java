package dev.firn.tier.warehouse.sql;

/** The engine's answer might differ from PostgreSQL's, so the query goes to the database. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Obstacle obstacle;

  Refusal(Obstacle obstacle) {
    super(obstacle.label(), null, false, false);
    this.obstacle = obstacle;
  }

  public Obstacle obstacle() {
    return obstacle;
  }
}
