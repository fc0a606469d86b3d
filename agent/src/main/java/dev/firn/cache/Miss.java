package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.vendor.Options;
import dev.firn.vendor.Parameters;
import dev.firn.vendor.Proof;
import dev.firn.vendor.SessionState;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An eligible query with no stored result, as a {@link LowerTier} sees it. It refers to the
 * application's connection, so it must not outlive the call.
 */
public final class Miss {
  private final Session session;
  private final Wire wire;
  private final Request request;
  private final Key key;
  private final Plan plan;

  /** The weakest of what is known of the bases that have held; all void until one has. */
  private long heldFrom = Long.MAX_VALUE;

  private long provenAt = Long.MAX_VALUE;
  private long clearedAt = Long.MAX_VALUE;

  Miss(Session session, Wire wire, Request request, Key key, Plan plan) {
    this.session = session;
    this.wire = wire;
    this.request = request;
    this.key = key;
    this.plan = plan;
  }

  public Wire wire() {
    return wire;
  }

  public Request request() {
    return request;
  }

  public Parameters parameters() {
    return key.parameters;
  }

  public Options options() {
    return key.options;
  }

  public SessionState state() {
    return session.state();
  }

  /** The same object for all connections that get the same answers. */
  public Object context() {
    return plan.context();
  }

  /** The same object for all connections to this database. */
  public Proof proof() {
    return plan.context().database.proof;
  }

  /**
   * The same object for this shape in this context, until the schema or the grants may have
   * changed. Compare it by identity.
   */
  public Object analysis() {
    return plan;
  }

  /** All that it may read, as the catalog names them, with views and partitions expanded. */
  public List<String> tables() {
    return plan.reads().stream().map(table -> table.name).toList();
  }

  /** What the database took for a query of this shape the last time; MAX_VALUE if none has run. */
  public long lastCostNanos() {
    return plan.account().lastCost;
  }

  /** Whether that was long enough to store the result. */
  public boolean seemsCostly() {
    return session.cache.admission.isCostly(plan, lastCostNanos());
  }

  public long maxResultBytes() {
    return session.cache.store.maxEntryBytes();
  }

  /** Makes sure of a probe that is recent enough for this query; false if there is none. */
  public boolean prove() throws SQLException {
    return session.cache.freshness.proveSince(horizon(), session, wire, lastCostNanos());
  }

  /** Makes sure of a probe that was sent after this moment, whatever the staleness bound. */
  public boolean proveSince(long moment) throws SQLException {
    return session.cache.freshness.proveSince(moment, session, wire, lastCostNanos());
  }

  /** What a tier throws to have the application's call fail as a cancelled one does. */
  public SQLException cancellation() {
    return new ForTheApplication(wire.driver().cancellation());
  }

  /** Sends a probe on this very connection, however recent the last one is. */
  public boolean proveAgain() throws SQLException {
    return session.cache.freshness.probe(session, wire, lastCostNanos());
  }

  /**
   * The basis for something that is read from some of this query's tables.
   *
   * @param since on the {@link System#nanoTime} clock: it shows all that was committed by then
   */
  public Basis basis(List<String> tables, long since, long costNanos) {
    return new Basis(plan.narrowedTo(tables, since), since, Moment.NEVER, costNanos, Moment.NEVER);
  }

  /** False if what the catalog said after this moment may be of a table or grant that has gone. */
  public boolean isSchemaLastingSince(long moment) {
    return plan.ledger().schemaChangedBack.isBefore(moment);
  }

  /** Whether what was read on this basis is fresh enough for this query. It may send a probe. */
  public boolean holds(Basis basis) throws SQLException {
    return holdsAfter(basis, Moment.NEVER);
  }

  /**
   * The same, with a proof that is also later than a moment on the {@link System#nanoTime} clock.
   */
  public boolean holdsAfter(Basis basis, long moment) throws SQLException {
    long horizon = Math.max(horizon(), moment);
    if (basis.plan.ledger() != plan.ledger()
        || session.cache.freshness.check(session, wire, basis, horizon) != Reason.NONE) {
      return false;
    }
    heldFrom = Math.min(heldFrom, basis.plan.since());
    provenAt = Math.min(provenAt, basis.provenAt);
    clearedAt = Math.min(clearedAt, basis.clearedAt);
    return true;
  }

  private long horizon() {
    return Freshness.horizon(session, plan, request.execution().startNanos);
  }

  /**
   * A tier's answer as a result of this query, with the doubts of all that it rests on.
   *
   * @param askedAt a moment before the tier was asked
   */
  Entry.@Nullable Result resultOf(LowerTier.Answer answer, long askedAt) {
    if (heldFrom == Long.MAX_VALUE || !plan.isCurrent() || !session.isStateCurrent()) {
      return null;
    }
    Plan basisPlan =
        plan.ledger().isSchemaAsAt(heldFrom) ? plan : plan.narrowedTo(tables(), heldFrom);
    Entry.Result result =
        new Entry.Result(answer.rows(), basisPlan, askedAt, provenAt, answer.savedNanos());
    result.ranAt = askedAt - answer.ageNanos();
    result.clearedAt = Math.min(clearedAt, askedAt);
    return result;
  }
}
