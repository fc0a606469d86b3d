package dev.firn.cache;

import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.model.Tier;
import dev.firn.vendor.Transaction;
import dev.firn.vendor.Wire;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One eligible query: serves its result from a tier, or else begins a {@link Fill}. */
final class Lookup {
  final Session session;
  final Wire wire;
  final Request request;
  final Key key;
  private final ResultCache cache;
  private final Execution execution;

  private Plan plan;
  private Flights.@Nullable Flight flight;
  private Entry.@Nullable Result toVerify;
  private @Nullable Fill fill;

  Lookup(Session session, Wire wire, Request request, Plan plan, Key key) {
    this.cache = session.cache;
    this.session = session;
    this.wire = wire;
    this.request = request;
    this.execution = request.execution();
    this.plan = plan;
    this.key = key;
  }

  /** Null if the database must be asked; the execution then says why. */
  @Nullable ResultSet answer(Gate gate) throws SQLException {
    execution.reason = Reason.NOT_CACHED;
    ResultSet answer = serve();
    if (answer == null && needsResult() && !cache.admission.isOnItsRun(plan, key)) {
      answer = askOthers();
    }
    if (answer == null && gate.opens()) {
      fill = new Fill(this, toVerify);
      fill.begin();
    }
    return answer;
  }

  boolean wouldBeginTransaction() {
    return !plan.describesSchema() || session.state().lookUpsBeginTransaction();
  }

  boolean needsResult() {
    return execution.reason == Reason.NOT_CACHED || execution.reason == Reason.INVALIDATED;
  }

  private @Nullable ResultSet serve() throws SQLException {
    Entry entry = cache.store.get(key, execution.startNanos);
    if (entry instanceof Entry.Refused refused && execution.startNanos < refused.until()) {
      execution.reason = refused.reason();
    }
    if (!(entry instanceof Entry.Result result) || !result.rows.isServable()) {
      return null;
    }
    if (cache.admission.endsTrial(key, result)) {
      cache.store.remove(key, result);
      return null;
    }
    giveSignOfLife(result.costNanos);
    long horizon = Freshness.horizon(session, result.plan, execution.startNanos);
    execution.reason = cache.freshness.check(session, wire, result, horizon);
    if (execution.reason == Reason.NONE && !session.isStateCurrent()) {
      execution.reason = Reason.UNPROVEN;
    }
    if (execution.reason != Reason.NONE) {
      failedToServe(result);
      return null;
    }
    return deliver(result, plan.describesSchema() ? Tier.METADATA : Tier.RESULT, result.costNanos);
  }

  private @Nullable ResultSet askOthers() throws SQLException {
    ResultSet answer = waitForAnother() ? serve() : null;
    return answer == null && needsResult() ? askLowerTiers() : answer;
  }

  private @Nullable ResultSet askLowerTiers() throws SQLException {
    for (int i = 0; i < lowerTiers().size() && takeCurrentPlan(); i++) {
      LowerTier tier = lowerTiers().get(i);
      long askedAt = System.nanoTime();
      Miss miss = miss();
      LowerTier.Answer answer = tier.answer(miss);
      if (answer != null) {
        giveSignOfLife(answer.savedNanos());
      }
      Entry.Result result =
          answer == null || valuesReadClock() ? null : miss.resultOf(answer, askedAt);
      if (result != null) {
        if (cache.admission.expectsReuse(plan, key) || isAwaited()) {
          keep(result);
        } else {
          cache.admission.noteCostly(key);
        }
        for (int above = 0; above < i; above++) {
          lowerTiers().get(above).answeredBelow(miss, result.rows, result);
        }
        return deliver(result, tier.tier(), result.costNanos - (System.nanoTime() - askedAt));
      }
    }
    return null;
  }

  private void giveSignOfLife(long stakeNanos) throws SQLException {
    if (session.takeSignOfLife(execution.startNanos)) {
      cache.freshness.probe(session, wire, stakeNanos);
    }
  }

  /** Null if this is one of the hits that are checked against the database instead. */
  private @Nullable ResultSet deliver(Entry.Result result, Tier tier, long savedNanos)
      throws SQLException {
    session.database().hit();
    if (cache.verifyShare > 0 && ThreadLocalRandom.current().nextDouble() < cache.verifyShare) {
      execution.reason = Reason.VERIFY;
      toVerify = result;
      plan.account().gained(savedNanos);
      return null;
    }
    if (session.keepsResults() && !cache.kept().keepHit(session, wire, result)) {
      cache.store.remove(key, result);
      execution.reason = Reason.UNPROVEN;
      return null;
    }
    ResultSet replay =
        request.returnsResult()
            ? wire.driver().replay(request.statement(), result.rows)
            : wire.driver().replayUnasked(request.statement(), result.rows);
    wire.witness().answered(result.rows);
    long gain = savedNanos - cache.admission.hitCost(plan);
    plan.account().gained(gain);
    cache.budget.saved(gain);
    execution.tier = tier;
    execution.reason = Reason.NONE;
    execution.invalidation = null;
    execution.savedNanos = Math.max(0, savedNanos);
    execution.rowsReturned = result.rows.count();
    return replay;
  }

  private void failedToServe(Entry.Result result) {
    if (execution.reason == Reason.INVALIDATED) {
      execution.invalidation = result.invalidation();
      cache.store.remove(key, result);
    }
    if (cache.admission.isAutomatic()) {
      long storing = cache.admission.hitCost(plan) + result.rows.count() * 50L;
      plan.account().lost(System.nanoTime() - execution.startNanos + storing);
    }
  }

  /** In a transaction this connection may hold the very lock that the other is waiting for. */
  private boolean waitForAnother() throws SQLException {
    Flights.Flight own = new Flights.Flight();
    Flights.Flight other = cache.flights.depart(key, own);
    if (other == null) {
      flight = own;
      // The flight before this one may have landed since the store was asked.
      return cache.admission.expectsReuse(plan, key)
          && cache.store.get(key, execution.startNanos) != null;
    }
    return session.transaction() != Transaction.OPEN
        && cache.admission.isCostly(plan, plan.account().lastCost)
        && cache.flights.await(other, wire, request.statement(), session.state().timeoutNanos());
  }

  /** False if there is none, or if it refuses the query. */
  boolean takeCurrentPlan() throws SQLException {
    if (!session.mayProbe()) {
      return false;
    }
    if (plan.isCurrent() && session.isStateCurrent()) {
      return needsResult();
    }
    Plan current = cache.planner.current(session, wire, request.sql());
    if (current == null || current.context() != plan.context()) {
      return false;
    }
    plan = current;
    Reason refusal = Eligibility.refusal(session, plan, request.sql(), execution.startNanos);
    if (refusal != null) {
      execution.reason = refusal;
    }
    return refusal == null;
  }

  Plan plan() {
    return plan;
  }

  List<LowerTier> lowerTiers() {
    return plan.describesSchema() ? List.of() : cache.lowerTiers;
  }

  Miss miss() {
    return new Miss(session, wire, request, key, plan);
  }

  boolean isAwaited() {
    return flight != null && flight.awaited;
  }

  boolean valuesReadClock() {
    return wire.driver().vendor().valuesReadClock(request.sql(), key.parameters);
  }

  /** The database has answered, or failed. */
  void finish(boolean failed) throws SQLException {
    if (fill != null) {
      fill.finish(failed);
    }
  }

  void keep(Entry.Result result) {
    cache.store.put(key, result);
    session.database().stored(cache.admission.takesAll());
  }

  /** Always called last, whatever went wrong. */
  void release() {
    if (flight != null) {
      cache.flights.land(key, flight);
    }
  }
}
