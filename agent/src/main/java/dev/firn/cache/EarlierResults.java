package dev.firn.cache;

import dev.firn.vendor.Rows;
import dev.firn.vendor.Tabulator;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The earlier results that one connection may read, for the length of one {@link Turn}. */
public final class EarlierResults {
  /** The SQL state of every refusal: "object not in prerequisite state". */
  private static final String UNAVAILABLE = "55000";

  /** A probe fails for the moment that another's commit takes to end. */
  private static final int PROBES = 5;

  public final Wire wire;
  public final Tabulator tabulator;

  private final KeptResults results;
  private final Session session;

  EarlierResults(KeptResults results, Session session, Wire wire, Tabulator tabulator) {
    this.results = results;
    this.session = session;
    this.wire = wire;
    this.tabulator = tabulator;
  }

  /** An error of Firn's own, which has not touched the connection or its transaction. */
  public static SQLException refusal(String message) {
    return new SQLException("Firn: " + message, UNAVAILABLE);
  }

  /**
   * Null if there is no such statement.
   *
   * @param index 1 for the connection's first statement, -1 for the one before this
   */
  public @Nullable String idOf(long index) throws SQLException {
    Trail trail = session.trail();
    long position = index < 0 ? trail.count() + index : index;
    if (position < 1 || position >= trail.count()) {
      return null;
    }
    Trail.Step step = trail.at(position);
    if (step == null) {
      throw refusal("LAST_QUERY_ID reaches back " + (Trail.LENGTH - 1) + " statements at most");
    }
    if (step.id == null) {
      step.id = UUID.randomUUID().toString();
      if (step.kept != null) {
        results.name(step.id, step.kept);
      }
    }
    return step.id;
  }

  public Rows rowsOf(String id) throws SQLException {
    KeptResults.Named found = results.find(id);
    if (found == null) {
      Trail.Step step = session.trail().find(id);
      throw step != null && step.kept == null
          ? refusal("the result of query " + id + " was not kept: " + step.whyNotKept())
          : unknown(id);
    }
    if (!session.transaction().isUsable()) {
      throw unprovable();
    }
    KeptResults.Kept kept = found.kept();
    if (session.context(wire) != kept.plan().context()) {
      throw unknown(id);
    }
    if (!hasSameGrants(kept)) {
      results.drop(id);
      throw refusal(
          "the result of query " + id + " is gone: the grants or the schema may have changed");
    }
    return found.rows();
  }

  /** No staleness bound applies: a revoked user loses a result at once. */
  private boolean hasSameGrants(KeptResults.Kept kept) throws SQLException {
    Object grants = tabulator.grants(wire, session.state());
    if (grants != null) {
      return grants.equals(kept.grants());
    }
    for (int i = 0; i < PROBES && session.mayProbe(); i++) {
      boolean proven = session.cache.freshness.probe(session, wire, Long.MAX_VALUE);
      if (proven || !kept.plan().isCurrent()) {
        return kept.plan().isCurrent();
      }
    }
    throw unprovable();
  }

  /** Says the same of another user's id as of one that never was. */
  private static SQLException unknown(String id) {
    return refusal(
        "the result of query "
            + id
            + " has expired, or is not from this user, role and connection state");
  }

  private static SQLException unprovable() {
    return refusal(
        "cannot check the grants for an earlier result now: try again outside this transaction");
  }
}
