package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.vendor.Proof.Verdict;
import dev.firn.vendor.Wire;
import java.sql.SQLException;

/** Shows that a stored result is still the database's answer, with as few probes as it can. */
final class Freshness {
  private final Budget budget;
  private final Counters counters;
  private final Checksums checksums;

  Freshness(Budget budget, Counters counters) {
    this.budget = budget;
    this.counters = counters;
    this.checksums = new Checksums(budget);
  }

  /** Any proof must be from after this moment, for a query that began at {@code start}. */
  static long horizon(Session session, Plan plan, long start) {
    long revoked = Math.max(plan.ledger().revoked.get(), session.lastSynchronised());
    return Math.max(
        session.cache.boundsAreSuspended ? start : start - plan.stalenessNanos(), revoked);
  }

  /** {@link Reason#NONE} if the result was the answer at some moment after the horizon. */
  Reason check(Session session, Wire wire, Basis result, long horizon) throws SQLException {
    if (!result.isAlive()) {
      return Reason.INVALIDATED;
    }
    if (result.provenAt > horizon) {
      return Reason.NONE;
    }
    Ledger ledger = result.plan.ledger();
    boolean proven = proveSince(horizon, session, wire, result.costNanos);
    // Read first: every change up to a proof is in the ledger before the proof is.
    long provenAt = ledger.proven.get();
    if (!result.isAlive() || !result.plan.isCurrent()) {
      return Reason.INVALIDATED;
    }
    if (!proven) {
      return Reason.UNPROVEN;
    }
    boolean clear =
        result.plan.describesSchema()
            ? ledger.schemaChangedBack.isBefore(result.clearedAt)
            : result.sawLastingSchema(provenAt)
                && (ledger.doubted.isBefore(result.clearedAt)
                    || checksums.clear(session, wire, result));
    if (!clear) {
      return Reason.INVALIDATED;
    }
    if (result.plan.stalenessNanos() > 0) {
      result.provenAt = provenAt;
    }
    return Reason.NONE;
  }

  /** Makes sure of a proof from after the horizon; one that another thread got will do. */
  boolean proveSince(long horizon, Session session, Wire wire, long stakeNanos)
      throws SQLException {
    Database database = session.database();
    if (database.ledger.proven.isAfter(horizon)) {
      return true;
    }
    return database.proof.isInProcess()
        ? probe(session, wire, stakeNanos)
        : database.probes.proveSince(
            horizon, database.probeNanos(), () -> probe(session, wire, stakeNanos));
  }

  /**
   * @param stakeNanos what a proof would save
   */
  boolean probe(Session session, Wire wire, long stakeNanos) throws SQLException {
    Database database = session.database();
    long patience = budget.allowsWork() ? Long.MAX_VALUE : stakeNanos;
    long sent = System.nanoTime();
    Verdict verdict = database.proof.probe(wire, session.state(), patience);
    long took = System.nanoTime() - sent;
    counters.probes.increment();
    database.probed(took);
    budget.spend(took - database.probeNanos());
    if (verdict == Verdict.PROVEN) {
      database.ledger.proven.advanceTo(sent);
    } else if (verdict == Verdict.WRONG_STATE) {
      session.lostTrack();
    }
    return verdict == Verdict.PROVEN;
  }

  /** Lets a new look-up, or result from small tables, outlive changes that nothing explains. */
  void secure(Session session, Wire wire, Basis result) throws SQLException {
    if (result.plan.describesSchema()) {
      secureLookUp(session, wire, result);
      return;
    }
    Checksums.Taken taken = checksums.take(session, wire, result);
    // Equal checksums before and after do not rule out a row that came and went in between.
    if (taken != null
        && probe(session, wire, result.costNanos)
        && result.sawLastingSchema(result.plan.ledger().proven.get())
        && result.plan.ledger().doubted.isBefore(Math.min(taken.earliest(), result.since))) {
      result.checksums = taken.values();
    }
  }

  /** Once it is known to have seen nothing that came and went, only a new schema can end it. */
  private void secureLookUp(Session session, Wire wire, Basis result) throws SQLException {
    Moment changedBack = result.plan.ledger().schemaChangedBack;
    if (changedBack.isAfter(Moment.NEVER)
        && probe(session, wire, result.costNanos)
        && changedBack.isBefore(result.since)) {
      result.clearedAt = Long.MAX_VALUE;
    }
  }
}
