package dev.firn.cache;

import dev.firn.model.Execution;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import dev.firn.vendor.CachingDriver.Refusal;
import dev.firn.vendor.Proof.Escort;
import dev.firn.vendor.Rows;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An eligible query on its way to the database: sees to it that there is a result next time. */
final class Fill {
  private static final long REFUSAL_LASTS = Duration.ofMinutes(1).toNanos();

  private final Lookup lookup;
  private final ResultCache cache;
  private final Session session;
  private final Wire wire;
  private final Request request;
  private final Execution execution;
  private final Entry.@Nullable Result toVerify;

  private @Nullable Escort escort;
  private @Nullable Rows captured;
  private boolean mayStore;
  private boolean wanted;
  private long provenAt;
  private long sentAt;

  Fill(Lookup lookup, Entry.@Nullable Result toVerify) {
    this.lookup = lookup;
    this.cache = lookup.session.cache;
    this.session = lookup.session;
    this.wire = lookup.wire;
    this.request = lookup.request;
    this.execution = request.execution();
    this.toVerify = toVerify;
  }

  /** The query is about to be sent. */
  void begin() throws SQLException {
    if (lookup.needsResult()) {
      prepareToStore();
    }
    if (session.keepsResults()) {
      cache.kept().noteGrants(session, wire, lookup.plan());
    }
    sentAt = System.nanoTime();
  }

  private void prepareToStore() throws SQLException {
    wanted =
        cache.admission.expectsReuse(lookup.plan(), lookup.key)
            || (!cache.admission.isOnItsRun(lookup.plan(), lookup.key) && isWantedBelow());
    boolean outlivesQuery = wanted || session.keepsResults();
    if (outlivesQuery) {
      // Changes that are noticed only after the query would needlessly count against its result.
      cache.freshness.proveSince(horizon(), session, wire, lookup.plan().account().lastCost);
    }
    if (!lookup.takeCurrentPlan()
        || (!session.state().staysOnOneServer() && !session.reserveForEscort())) {
      return;
    }
    for (Table table : lookup.plan().reads()) {
      session.database().proof.aboutToRead(wire, table.name);
    }
    if (wanted) {
      for (LowerTier tier : lookup.lowerTiers()) {
        tier.filling(lookup.miss());
      }
    }
    provenAt = lookup.plan().ledger().proven.get();
    escort =
        outlivesQuery
            ? session.database().proof.escortFill(wire, session.state(), request.statement())
            : null;
    mayStore = wanted || session.state().staysOnOneServer();
  }

  private long horizon() {
    boolean ignoresBound =
        session.keepsResults()
            || lookup.plan().describesSchema()
            || session.database().proof.missesPassingChanges();
    return ignoresBound
        ? execution.startNanos
        : Freshness.horizon(session, lookup.plan(), execution.startNanos);
  }

  private boolean isWantedBelow() {
    for (LowerTier tier : lookup.lowerTiers()) {
      if (tier.wants(lookup.miss())) {
        return true;
      }
    }
    return false;
  }

  /** The database has answered, or failed. */
  void finish(boolean failed) throws SQLException {
    long cost = System.nanoTime() - sentAt;
    boolean inBelievedState = escort == null || escort.finish(failed);
    if (!inBelievedState) {
      session.lostTrack();
    }
    if (failed || !inBelievedState || session.wasDisturbed() || !session.mayProbe()) {
      return;
    }
    boolean costly = cache.admission.ran(lookup.plan(), lookup.key, cost);
    for (LowerTier tier : lookup.lowerTiers()) {
      tier.ran(lookup.miss(), cost);
    }
    if (toVerify != null) {
      captured = cache.verifier.verify(session, wire, request, toVerify);
    } else if (lookup.needsResult() && !costly) {
      execution.reason = Reason.TOO_CHEAP;
    } else if (mayStore && (wanted || lookup.isAwaited())) {
      store(cost);
    }
    if (session.keepsResults()) {
      keepForScans(cache.kept());
    }
  }

  private void store(long cost) throws SQLException {
    try {
      Rows rows = capture(cache.store.maxEntryBytes());
      captured = rows;
      wire.witness().captured(wire, request.statement(), request.sql(), rows);
      Entry.Result result = new Entry.Result(rows, lookup.plan(), sentAt, provenAt, cost);
      cache.admission.putOnTrial(lookup.key, result);
      lookup.keep(result);
      for (LowerTier tier : lookup.lowerTiers()) {
        tier.stored(lookup.miss(), rows, result);
      }
      cache.freshness.secure(session, wire, result);
    } catch (Refusal refusal) {
      execution.reason = refusal.reason;
      if (refusal.reason != Reason.NOT_CACHED) {
        cache.store.put(lookup.key, new Entry.Refused(refusal.reason, sentAt + REFUSAL_LASTS));
      }
    }
  }

  private void keepForScans(KeptResults kept) throws SQLException {
    boolean eligible =
        execution.reason.outcome() == Outcome.MISS || execution.reason == Reason.TOO_CHEAP;
    if (!eligible || (escort == null && !session.state().staysOnOneServer())) {
      return;
    }
    try {
      if (captured == null && toVerify == null) {
        captured = capture(kept.maxResultBytes());
      }
      if (captured != null) {
        kept.keep(session, lookup.plan(), captured);
      }
    } catch (Refusal refusal) {
      session.trail().current().refusal = refusal.reason;
    }
  }

  private Rows capture(long maxBytes) throws SQLException, Refusal {
    if (lookup.valuesReadClock()) {
      throw new Refusal(Reason.VOLATILE);
    }
    return wire.driver().capture(request.statement(), maxBytes);
  }
}
