package dev.firn.cache;

import dev.firn.log.Log;
import dev.firn.model.Cause;
import dev.firn.model.Reason;
import dev.firn.vendor.CachingDriver.Refusal;
import dev.firn.vendor.Rows;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Compares a result that would have been served with what the database has just answered. */
final class Verifier {
  private final Freshness freshness;
  private final Counters counters;

  Verifier(Freshness freshness, Counters counters) {
    this.freshness = freshness;
    this.counters = counters;
  }

  /** Returns the database's rows, unless they cannot be stored. */
  @Nullable Rows verify(Session session, Wire wire, Request request, Entry.Result stored)
      throws SQLException {
    Rows live = capture(wire, request, 4 * stored.rows.bytes());
    boolean same = live != null && live.isSameAs(stored.rows, request.sql().shape().isOrdered());
    counters.verified.increment();
    // A difference is no fault if the data has changed meanwhile, or within the staleness bound.
    if (!same && freshness.check(session, wire, stored, System.nanoTime()) == Reason.NONE) {
      counters.mismatches.increment();
      stored.plan.ledger().wipe(Cause.MISMATCH);
      session.cache.lowerTiers.forEach(LowerTier::flush);
      String query = request.sql().shape().query().id();
      // At most sixteen lines, which leaves the log its room for faults.
      Log.once(
          "mismatch" + query.charAt(0),
          "a cached result of query " + query + " differs from the database's");
    }
    return live;
  }

  private static @Nullable Rows capture(Wire wire, Request request, long maxBytes)
      throws SQLException {
    try {
      return wire.driver().capture(request.statement(), maxBytes);
    } catch (Refusal refusal) {
      return null;
    }
  }
}
